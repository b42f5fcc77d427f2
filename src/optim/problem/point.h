/* A point of the search space, what its evaluation gave, and lists of points. */
#pragma once
#include "problem/problem.h"

/* From best to worst.  A rejected point was turned down by the filter, and never evaluated. */
enum point_status { POINT_OK, POINT_REJECTED, POINT_FAILED, POINT_TIMEOUT, POINT_PENDING };

/* A method's note to itself on how it made a point.  All zero: it did not make it. */
struct origin {
	size_t maker, epoch;
};

struct point {
	size_t id; /* from 1, in the order of asking */
	enum point_status status;
	struct origin origin;
	double violation; /* sum of the positive constraints; if rejected, the filter's value */
	double seconds;
	double *x;     /* n coordinates in [0, 1] */
	double *value; /* the same in the user's units */
	double *f;     /* objectives, all minimised, then constraints */
	double storage[];
};

/* A list does not own its points, unless it is ended by points_destroy(). */
struct points {
	struct point **at;
	size_t count, capacity;
};

/* A pending point at the origin; release it with free(). */
struct point *point_create(const struct problem *);
struct point *point_clone(const struct problem *, const struct point *);

/* Set the values from x, then move x to where those values lie. */
void point_snap(const struct problem *, struct point *);
/* Set x from the values. */
void point_locate(const struct problem *, struct point *);
/* Mark it evaluated, once f is filled in. */
void point_succeed(const struct problem *, struct point *);

static inline bool point_feasible(const struct point *p)
{
	return p->status == POINT_OK && p->violation == 0;
}

double squared_distance(const double *a, const double *b, size_t n);
/* The index of the point nearest to x; the list must not be empty. */
size_t points_nearest(const struct points *, const double *x, size_t n);

void points_add(struct points *, struct point *);
/* Add, and drop the oldest beyond `limit`. */
void points_add_recent(struct points *, struct point *, size_t limit);
void points_remove(struct points *, const struct point *);
bool points_contain(const struct points *, const struct point *);
void points_free(struct points *);
void points_destroy(struct points *);
