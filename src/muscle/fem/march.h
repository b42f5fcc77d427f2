/* Stepping through time: predict, solve, commit, and halve a step that fails. */
#pragma once
#include "fem/newton.h"

enum { MARCH_MEMORY = 4 };

struct march_clock {
	int64_t step;  /* how many are done */
	int64_t order; /* of the extrapolation that would have best foreseen the last solution */
	double past_s[MARCH_MEMORY];
};

struct march {
	struct body *body;
	struct newton newton;
	struct loading loading;
	struct march_clock clock;
	double *past; /* the last solutions, the newest first */
	double *guess;
};

void march_open(struct march *, struct body *);

/* Collective.  Take the next step; newton.balance then describes its end.  Fails where there is no equilibrium. */
int march_step(struct march *, struct error *e);
