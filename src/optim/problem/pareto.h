/* Comparing points: constrained domination, fronts and crowding (Deb, Pratap, Agarwal and Meyarivan 2002). */
#pragma once
#include "problem/point.h"

/* An index to be sorted by its key; ties keep the order of the indices, so that every qsort agrees. */
struct keyed {
	double key;
	size_t index;
};

void keyed_sort(struct keyed *, size_t count);

/* Negative if a comes first: by status, then by violation, then by each objective in turn. */
int point_order(const struct point *a, const struct point *b, size_t objectives);
void points_sort(struct points *, size_t objectives);

/* Whether a is no worse than b: in status and violation or, when those tie, in every objective. */
bool point_covers(const struct point *a, const struct point *b, size_t objectives);

/* Add p to a set in which no point covers another, and drop those that p covers.  False if p is covered. */
bool front_add(struct points *front, struct point *p, size_t objectives);

/* Order by front, then by falling crowding distance, as NSGA-II does.  Returns the size of the first front. */
size_t pareto_sort(struct points *, size_t objectives);

/* The least and greatest of each objective; the points must have been evaluated. */
void points_extent(const struct points *, size_t objectives, double *least, double *greatest);

/*
 * By how much f must worsen, in units of `scale`, before a member of the set covers it: the additive epsilon
 * indicator (Zitzler et al. 2003).  Negative when f is dominated.
 */
double front_gain(const struct points *, const double *f, const double *scale, size_t objectives);
