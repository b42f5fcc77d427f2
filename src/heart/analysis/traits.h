/* What each state needs of an integrator, found from the equations and from a trial beat. */
#pragma once
#include "analysis/trial.h"

struct traits {
	bool gate;                          /* relaxes to a level that other states set: an exponential step is exact */
	bool relaxation;                    /* level - y is a factor of its rate */
	bool linear;                        /* its rate is linear in itself */
	bool slow;                          /* a float would lose its steps in rounding */
	bool implicit;                      /* stiff, or exchanging with a stiff state */
	int group;                          /* implicit states are solved for together if they share this */
	double fastest_per_ms, mean_per_ms; /* of -df/dy */

	/* Means over the beat: of |f|, and of how far f moves if each state changes by its own size. */
	double speed, sensitivity;
};

struct analysis {
	int *jacobian; /* df_i/dy_j at i n + j */
	struct traits *states;
	struct trial trial;
};

struct analysis analyse(struct system *);
void analysis_free(struct analysis *);
