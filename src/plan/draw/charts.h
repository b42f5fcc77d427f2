/* Plans as SVG. */
#pragma once
#include <stdio.h>

#include "formats/roster.h"

/* A bar for each worker's time. */
struct bar_chart {
	const char *title;
	const struct roster *roster;
	const double *compute_time;
	const double *traffic_time; /* NULL, or stacked on top */
	const double *time_before;  /* NULL, or drawn behind */
	double bound;
};

void draw_bars(FILE *, const struct bar_chart *);

enum { MAX_CURVES = 3 };

struct curve_chart {
	const char *title, *x_label, *y_label;
	bool logarithmic; /* both axes */
	size_t points;
	const double *x;
	struct {
		const char *name; /* NULL ends the list */
		const double *y;
	} curve[MAX_CURVES];
};

void draw_curves(FILE *, const struct curve_chart *);
