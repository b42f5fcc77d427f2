/*
 * A linear, diagonal or full quadratic model of one objective, as rich as the data allow (Hansen 2019), with a
 * constant for each label of a category.  It only ranks points: its values are not in the objective's units.
 */
#pragma once
#include "model/gaussian.h"
#include "problem/point.h"

enum degree { DEGREE_NONE, DEGREE_LINEAR, DEGREE_DIAGONAL, DEGREE_FULL };

struct quadratic {
	const struct problem *problem;
	const struct gaussian *frame; /* the fit is in its coordinates, and void once it changes */
	bool is_trend;                /* fit all points alike, and do not favour the good and the near */
	enum degree degree;
	size_t terms;
	double *coefficients;
	double agreement; /* Kendall's tau between the model and the latest points */
};

/* How many recent points a fit can use. */
size_t quadratic_memory(const struct problem *, const struct gaussian *);

/* Fit to evaluated points, oldest first, and judge the fit by the `latest`.  With too few, the degree is none. */
void quadratic_fit(struct quadratic *, const struct points *, size_t latest);
void quadratic_free(struct quadratic *);

double quadratic_predict(const struct quadratic *, const double *x);

/* Set the ordered coordinates of x to where the model is least within the bounds; if nowhere, far downhill. */
void quadratic_minimum(const struct quadratic *, double *x);
