/*
 * A cubic radial basis function model of some outputs.  From fit to fit it learns how much each variable matters,
 * and by maximum likelihood how far to heed that in its distances, and how much to smooth.
 */
#pragma once
#include "model/matrix.h"
#include "problem/point.h"

struct rbf_shape {
	int contrast;  /* an axis is scaled by its relevance to the power of a quarter of this */
	int smoothing; /* 0 interpolates; each step adds 30 times as much to the diagonal */
};

struct rbf {
	const struct problem *problem;
	size_t first, outputs;      /* it models f[first] and those after it */
	double *relevance, *scale;  /* of each variable, at most 1 */
	struct matrix centres;      /* a row for each axis; a category takes an axis for each label */
	struct matrix coefficients; /* a row for each output */
	double *constant, bend;
	struct rbf_shape shape;
	size_t fits;
	bool fitted;
};

enum { RBF_MOST_POINTS = 256 };

void rbf_init(struct rbf *, const struct problem *, size_t first, size_t outputs);
void rbf_free(struct rbf *);

/* Fit to evaluated points.  False if that cannot be done. */
bool rbf_fit(struct rbf *, const struct points *);

/* Set this model's outputs in f. */
void rbf_predict(const struct rbf *, const double *x, double *f);
