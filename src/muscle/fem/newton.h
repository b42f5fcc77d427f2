/*
 * Equilibrium at the end of one step.  The factor of the consistent tangent is kept over iterations and steps, mended
 * by BFGS updates (Matthies and Strang 1979), and renewed when that has become the dearer way.
 */
#pragma once
#include "fem/body.h"

enum { NEWTON_MAX_UPDATES = 24 };

/* What is carried from step to step. */
struct newton_ledger {
	int64_t fewest_iterations; /* of the steps since the factor was renewed */
	int64_t wasted_iterations; /* beyond that, in all */
};

struct newton {
	struct body *body;
	struct newton_ledger ledger;
	struct balance balance; /* of the latest trial */
	int64_t iterations;     /* counts up */

	double *residual, *start, *start_residual, *direction;
	int update_count;
	struct secant {
		double *step, *change, curvature;
	} update[NEWTON_MAX_UPDATES];
};

void newton_open(struct newton *, struct body *);

/* From the guess in unknowns.  Returns 1 with the solution there, which was the latest trial; 0 for none; or -1. */
int newton_solve(struct newton *, double *unknowns, const struct loading *, struct error *e);
