/* Which states must be stepped implicitly, and which of them together. */
#pragma once
#include "analysis/traits.h"

/* J_ij J_ji / (J_ii J_jj) over the trial.  In a passive exchange it is the share of i's outflow that goes to j. */
struct share {
	double mean, peak;
};

/* The -df/dy that an explicit step has to cope with. */
double stiffness_per_ms(const struct system *, const struct analysis *, int state);

/* Sets `implicit` and `group`.  The share of states i and j is at i n + j. */
void find_stiff_groups(struct system *, struct analysis *, const struct share *);
