#include "run/chart.h"

#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "io/svg.h"
#include "problem/pareto.h"

enum { WIDTH = 720, HEIGHT = 480, MOST_DOTS = 5000, PALE = 0xb8c4d0, STRONG = 0xc8402a };

struct chart {
	FILE *file;
	const struct problem *problem;
	struct svg_plot plot;
};

static double shown(const struct chart *c, const struct point *p, size_t objective)
{
	return problem_signed(c->problem, objective, p->f[objective]);
}

/* From a to b in either order, with room to spare. */
static struct svg_axis axis_over(double a, double b, const char *label, bool may_be_logarithmic)
{
	double low = fmin(a, b), high = fmax(a, b);
	double room = high > low ? 0.04 * high - 0.04 * low : fmax(fabs(low) / 10, 1e-9);

	if (may_be_logarithmic && low > 0 && high > 100 * low)
		return (struct svg_axis){ low / 2, high * 2, label, true };
	return (struct svg_axis){ low - room, high + room, label, false };
}

static void draw_dot(const struct chart *c, double x, double y, double radius, uint32_t colour)
{
	const struct svg_plot *p = &c->plot;

	if (x >= p->x.from && x <= p->x.to && y >= p->y.from && y <= p->y.to)
		svg_circle(c->file, svg_plot_x(p, x), svg_plot_y(p, y), radius, SVG_FILL(colour));
}

static void draw_results(const struct chart *c, const struct points *results)
{
	bool single = c->problem->objectives == 1;

	svg_axes(c->file, &c->plot);
	for (size_t k = 0; k < results->count; k += 1 + results->count / MOST_DOTS) {
		const struct point *p = results->at[k];

		if (point_feasible(p))
			draw_dot(c, single ? (double)k + 1 : shown(c, p, 0), shown(c, p, !single), 2, PALE);
	}
}

static void draw_convergence(struct chart *c, const struct points *results)
{
	ARRAY(double) steps = { 0 };
	const struct point *best = NULL;
	double last_nonzero = 0;

	for (size_t k = 0; k <= results->count; k++) {
		const struct point *p = k < results->count ? results->at[k] : best;

		if (!p || !point_feasible(p) || (best && p != best && p->f[0] >= best->f[0]))
			continue;
		for (int corner = !best; corner < 2; corner++) {
			PUSH(&steps, (double)MIN(k + 1, results->count));
			PUSH(&steps, shown(c, corner ? p : best, 0));
		}
		best = p;
		last_nonzero = p->f[0] != 0 ? shown(c, p, 0) : last_nonzero;
	}
	if (!best)
		return;
	c->plot.x = (struct svg_axis){ 0, (double)results->count, "evaluations", false };
	c->plot.y = axis_over(steps.items[1], last_nonzero, "f1", true);
	if (!c->plot.y.logarithmic)
		c->plot.y = axis_over(steps.items[1], shown(c, best, 0), "f1", false);
	draw_results(c, results);
	for (size_t k = 0; k < steps.count; k += 2) {
		steps.items[k] = svg_plot_x(&c->plot, steps.items[k]);
		steps.items[k + 1] = svg_plot_y(&c->plot, fmax(steps.items[k + 1], c->plot.y.from));
	}
	svg_path(c->file, steps.items, steps.count / 2, SVG_STROKE(STRONG, 2));
	free(steps.items);
}

/* A third objective is shown as colour. */
static void draw_front(struct chart *c, const struct points *results, const struct points *front)
{
	static const char *const labels[] = { "f1", "f2", "f3" };
	size_t count = MIN(c->problem->objectives, 3);
	double least[3], greatest[3];
	struct svg_axis axes[3] = { 0 };

	points_extent(front, count, least, greatest);
	for (size_t j = 0; j < count; j++)
		axes[j] = axis_over(problem_signed(c->problem, j, least[j]),
				    problem_signed(c->problem, j, greatest[j] + (j < 2) * (greatest[j] - least[j]) / 5),
				    labels[j], false);
	c->plot.x = axes[0];
	c->plot.y = axes[1];
	if (count == 3) {
		c->plot.width -= 90;
		svg_colour_bar(c->file, c->plot.left + c->plot.width + 15, c->plot.top, c->plot.height, COLOUR_OCEAN,
			       axes[2]);
	}
	draw_results(c, results);
	for (size_t k = 0; k < front->count; k += 1 + front->count / MOST_DOTS) {
		const struct point *p = front->at[k];
		uint32_t colour = STRONG;

		if (count == 3)
			colour = colour_at(COLOUR_OCEAN, (shown(c, p, 2) - axes[2].from) / (axes[2].to - axes[2].from));
		draw_dot(c, shown(c, p, 0), shown(c, p, 1), 3, colour);
	}
}

void chart_write(FILE *file, const struct problem *problem, const struct points *results, const struct points *front)
{
	struct chart c = { file, problem, { .left = 80, .top = 40, .width = WIDTH - 110, .height = HEIGHT - 95 } };
	char *title = alloc_printf("%s in %zu evaluations", problem->objectives > 1 ? "Pareto front" : "Best value",
				   results->count);

	svg_begin(file, WIDTH, HEIGHT, title);
	svg_text(file, WIDTH / 2.0, 25, 15, SVG_MIDDLE, title);
	if (problem->objectives == 1)
		draw_convergence(&c, results);
	else
		draw_front(&c, results, front);
	svg_end(file);
	free(title);
}
