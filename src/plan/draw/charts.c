#include "draw/charts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/svg.h"

enum { WIDTH = 860, HEIGHT = 420, LEFT = 80, TOP = 64, PLOT_WIDTH = 750, PLOT_HEIGHT = 290, MAX_BARS = 375 };
enum { LETTER_PX = 7, KEY_Y = 50 };

static struct svg_plot begin_chart(FILE *file, const char *title, struct svg_axis x, struct svg_axis y)
{
	svg_begin(file, WIDTH, HEIGHT, title);
	svg_text(file, LEFT, 26, 16, SVG_START, title);
	return (struct svg_plot){ LEFT, TOP, PLOT_WIDTH, PLOT_HEIGHT, x, y };
}

static void add_key(FILE *file, double *x, uint32_t colour, const char *name)
{
	svg_rect(file, *x, KEY_Y - 10, 11, 11, SVG_FILL(colour));
	svg_text(file, *x + 16, KEY_Y, 12, SVG_START, name);
	*x += 36 + LETTER_PX * (double)strlen(name);
}

static double total_time(const struct bar_chart *chart, size_t rank)
{
	return chart->compute_time[rank] + (chart->traffic_time ? chart->traffic_time[rank] : 0);
}

static void draw_span(FILE *file, const struct svg_plot *plot, double first, double end, double low, double high,
		      uint32_t colour)
{
	double left = svg_plot_x(plot, first - 0.5), width = svg_plot_x(plot, end - 0.5) - left;
	double top = svg_plot_y(plot, high);

	if (high > low)
		svg_rect(file, left + 0.08 * width, top, 0.84 * width, svg_plot_y(plot, low) - top, SVG_FILL(colour));
}

/* Where there are too many workers for a bar each, a bar shows the slowest of several. */
static void draw_bar(FILE *file, const struct svg_plot *plot, const struct bar_chart *chart, size_t first, size_t end)
{
	size_t slowest = first;
	double before = 0, from = (double)first, to = (double)end;

	for (size_t rank = first; rank < end; rank++) {
		if (total_time(chart, rank) > total_time(chart, slowest))
			slowest = rank;
		if (chart->time_before)
			before = fmax(before, chart->time_before[rank]);
	}
	draw_span(file, plot, from, to, 0, before, SVG_FAINT);
	draw_span(file, plot, from, to, 0, chart->compute_time[slowest], colour_category(0));
	draw_span(file, plot, from, to, chart->compute_time[slowest], total_time(chart, slowest), colour_category(1));
	if (before > 0)
		draw_span(file, plot, from, to, before, before + plot->y.to / PLOT_HEIGHT, SVG_INK);
}

/* Names each run of like-named workers above its bars, where there is room. */
static void draw_names(FILE *file, const struct svg_plot *plot, const struct roster *roster)
{
	for (size_t first = 0, end = 0; roster->name && first < roster->workers.count; first = end) {
		while (end < roster->workers.count && roster->name[end] == roster->name[first])
			end++;

		const char *name = roster_name(roster, first);
		double left = svg_plot_x(plot, (double)first - 0.5), right = svg_plot_x(plot, (double)end - 0.5);

		if (*name && right - left > LETTER_PX * (double)strlen(name)) {
			svg_text(file, (left + right) / 2, TOP + 13, 12, SVG_MIDDLE, name);
			svg_line(file, left + 2, TOP + 18, right - 2, TOP + 18, SVG_STROKE(SVG_INK, 0.5));
		}
	}
}

void draw_bars(FILE *file, const struct bar_chart *chart)
{
	size_t count = chart->roster->workers.count, per_bar = (count + MAX_BARS - 1) / MAX_BARS;
	double top = 0, key_x = LEFT;

	for (size_t rank = 0; rank < count; rank++)
		top = fmax(top, fmax(total_time(chart, rank), chart->time_before ? chart->time_before[rank] : 0));

	struct svg_plot plot =
		begin_chart(file, chart->title, (struct svg_axis){ -0.5, (double)count - 0.5, "rank", false },
			    (struct svg_axis){ 0, top > 0 ? 1.12 * top : 1, "time", false });
	double bound_y = svg_plot_y(&plot, chart->bound);

	svg_axes(file, &plot);
	for (size_t first = 0; first < count; first += per_bar)
		draw_bar(file, &plot, chart, first, first + per_bar < count ? first + per_bar : count);
	svg_line(file, LEFT, bound_y, LEFT + PLOT_WIDTH, bound_y, SVG_STROKE(colour_category(2), 1.5));
	draw_names(file, &plot, chart->roster);
	add_key(file, &key_x, colour_category(0), "computing");
	if (chart->traffic_time)
		add_key(file, &key_x, colour_category(1), "communicating");
	if (chart->time_before)
		add_key(file, &key_x, SVG_FAINT, "before");
	add_key(file, &key_x, colour_category(2), "lower bound");
	svg_end(file);
}

static void widen(struct svg_axis *axis, const double *value, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		axis->from = fmin(axis->from, value[i]);
		axis->to = fmax(axis->to, value[i]);
	}
	if (axis->to == axis->from)
		axis->to += 1;
}

void draw_curves(FILE *file, const struct curve_chart *chart)
{
	struct svg_axis x = { INFINITY, -INFINITY, chart->x_label, chart->logarithmic };
	struct svg_axis y = { chart->logarithmic ? 1 : 0, 0, chart->y_label, chart->logarithmic };
	double *xy = NEW(double, 2 * chart->points), key_x = LEFT;

	widen(&x, chart->x, chart->points);
	for (int c = 0; c < MAX_CURVES && chart->curve[c].name; c++)
		widen(&y, chart->curve[c].y, chart->points);
	y.to *= 1.05;

	struct svg_plot plot = begin_chart(file, chart->title, x, y);

	svg_axes(file, &plot);
	for (int c = 0; c < MAX_CURVES && chart->curve[c].name; c++) {
		for (size_t i = 0; i < chart->points; i++) {
			xy[2 * i] = svg_plot_x(&plot, chart->x[i]);
			xy[2 * i + 1] = svg_plot_y(&plot, chart->curve[c].y[i]);
			if (chart->points <= 50)
				svg_circle(file, xy[2 * i], xy[2 * i + 1], 2.5, SVG_FILL(colour_category(c)));
		}
		svg_path(file, xy, chart->points, SVG_STROKE(colour_category(c), 2));
		add_key(file, &key_x, colour_category(c), chart->curve[c].name);
	}
	svg_end(file);
	free(xy);
}
