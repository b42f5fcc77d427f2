/* The update of the covariance matrix adaptation evolution strategy (Hansen 2016), with negative weights. */
#pragma once
#include "model/gaussian.h"
#include "problem/point.h"

struct cma {
	const struct problem *problem;
	struct gaussian gaussian;
	double *sigma_path, *covariance_path;
	struct matrix odds; /* for each categorical variable, the probability of each label */
	size_t generation;
};

/* The usual population for n variables. */
size_t cma_population(size_t n);

void cma_init(struct cma *, const struct problem *, const double *x, double sigma);
void cma_free(struct cma *);
void cma_sample(const struct cma *, struct random *, double *x);

/* Learn from at least four points, best first.  They need not be samples of the present distribution. */
void cma_update(struct cma *, const struct points *ranked);
