/* One period of what drives a pulsatile flow. */
#pragma once
#include "shape/domain.h"

struct waveform_point {
	double t_s, value;
};

struct waveform {
	ARRAY(struct waveform_point) points; /* the last repeats the first, a period later */
	struct condition peak;               /* the value furthest from 0 */
	double period_s;
};

int waveform_read(struct waveform *, const char *path, struct error *e);

/* The value over the peak's, at this share of the period. */
double waveform_factor(const struct waveform *, double phase);
