/* A normal distribution over a problem's ordered variables. */
#pragma once
#include "math/random.h"
#include "model/matrix.h"
#include "problem/problem.h"

struct gaussian {
	size_t n;         /* axes */
	size_t *variable; /* the variable of each axis */
	double *mean, sigma;
	struct matrix covariance, factor; /* upper triangles of C and U, where C = U'U; the spread is sigma^2 C */
};

/* Round, about the point x. */
void gaussian_init(struct gaussian *, const struct problem *, const double *x, double sigma);
/* `to` is another of the same problem. */
void gaussian_assign(struct gaussian *to, const struct gaussian *from);
void gaussian_free(struct gaussian *);

/* Call after changing the covariance. */
void gaussian_refactor(struct gaussian *);

/* The standard deviation along an axis. */
double gaussian_deviation(const struct gaussian *, size_t axis);

/* How many deviations x lies from the mean: the Mahalanobis distance. */
double gaussian_distance(const struct gaussian *, const double *x);

/* From a point x to its step y = (x - mean) / sigma, and back, clamped to the bounds; categories are left alone. */
void gaussian_step(const struct gaussian *, const double *x, double *y);
void gaussian_place(const struct gaussian *, const double *y, double *x);
void gaussian_sample(const struct gaussian *, struct random *, double *x);
