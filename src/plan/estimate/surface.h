/* A smooth surface through scattered, noisy samples: kriging with a rational quadratic kernel. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

enum { SURFACE_MAX_AXES = 32, SURFACE_MAX_SAMPLES = 1000 };

struct surface_axis {
	bool named;       /* its values are labels: two are either the same or not */
	double min, max;  /* of the values */
	bool logarithmic; /* this and the length are chosen by surface_fit */
	double length;    /* as a share of the range: how far a sample's influence reaches */
};

struct surface {
	size_t axes, samples;
	struct surface_axis axis[SURFACE_MAX_AXES];
	double noise, mean;
	double *coordinate; /* by axis, then sample; scaled by the lengths */
	double *weight;
};

/*
 * With axes, samples and each axis's kind and range set: fits value[sample] at point[sample * axes + axis].
 * missed[sample] becomes the error of the estimate that the other samples give for it.
 */
void surface_fit(struct surface *, const double *point, const double *value, double *missed);
double surface_at(const struct surface *, const double *point);
void surface_free(struct surface *);
