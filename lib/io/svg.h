/* SVG drawings, in pixels from the top left.  Text is escaped here, so users' text stays text. */
#pragma once
#include "io/colour.h"
#include <stdbool.h>
#include <stdio.h>

#define SVG_NONE UINT32_MAX
enum { SVG_INK = 0x222222, SVG_FAINT = 0xdddddd };
enum svg_anchor { SVG_START, SVG_MIDDLE, SVG_END };

struct svg_style {
	uint32_t fill, stroke; /* or SVG_NONE */
	double stroke_px;
};
#define SVG_FILL(colour) ((struct svg_style){ colour, SVG_NONE, 0 })
#define SVG_STROKE(colour, px) ((struct svg_style){ SVG_NONE, colour, px })

void svg_begin(FILE *, double width, double height, const char *title);
void svg_end(FILE *);

void svg_line(FILE *, double x0, double y0, double x1, double y1, struct svg_style);
void svg_rect(FILE *, double x, double y, double width, double height, struct svg_style);
void svg_circle(FILE *, double x, double y, double radius, struct svg_style);

/* xy holds count pairs.  The line is closed if the style has a fill. */
void svg_path(FILE *, const double *xy, size_t count, struct svg_style);
void svg_text(FILE *, double x, double baseline_y, double size_px, enum svg_anchor, const char *text);

/* Write text so that it is safe in any XML element or attribute. */
void svg_escape(FILE *, const char *text);

/* A plot is a box on the page and the range of values along each side. */
struct svg_axis {
	double from, to;
	const char *label; /* with its unit; NULL draws no ticks either */
	bool logarithmic;
};
struct svg_plot {
	double left, top, width, height; /* leave 70 pixels to the left and 45 below */
	struct svg_axis x, y;
};

double svg_plot_x(const struct svg_plot *, double value);
double svg_plot_y(const struct svg_plot *, double value);
void svg_axes(FILE *, const struct svg_plot *);

/* An upright bar, 14 pixels wide, with its ticks and label within 80 to the right. */
void svg_colour_bar(FILE *, double left, double top, double height, enum colour_map, struct svg_axis);

/* A round step (1, 2 or 5 times a power of ten) that cuts the span into at most about that many parts. */
double svg_tick_step(double span, int parts);
