/* A burst is a circle and a run of hours with more posts than usual. */
#pragma once
#include "detect/geogrid.h"
#include <math.h>

struct burst {
	double x_m, y_m, radius_m;
	int32_t first_hour, end_hour;
	double count, expected, score, p;
};
typedef ARRAY(struct burst) burst_list;

enum { BURST_POSTS_MIN = 3 };

/* The expectation-based Poisson log-likelihood ratio (Neill et al. 2005). */
static inline double burst_score(double count, double expected)
{
	return count >= BURST_POSTS_MIN && count > expected && expected > 0
		       ? count * log(count / expected) + expected - count
		       : 0;
}

/* Take the count and expectation if they score higher, and say so. */
static inline bool burst_improve(struct burst *burst, double count, double expected)
{
	double excess = count - expected;

	/* The score is at most excess^2 / 2e, which spares most logarithms. */
	if (excess <= 0 || excess * excess <= 2 * expected * burst->score ||
	    burst_score(count, expected) <= burst->score)
		return false;
	burst->count = count;
	burst->expected = expected;
	burst->score = burst_score(count, expected);
	return true;
}

/* For every region of the grid and every day, the best run of hours that starts then. */
burst_list bursts_in_regions(const struct geogrid *, int longest_hours);

/* Free a burst from the grid's cuts: the best circle and hours near it, with the posts inside counted exactly. */
struct burst burst_fit(const struct geogrid *, struct burst rough, int longest_hours);

/* The best bursts that do not overlap, best first, with their p. */
burst_list bursts_ranked(const struct geogrid *, int longest_hours, size_t wanted);
