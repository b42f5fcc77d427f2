/* Roads drawn on a grid, a frame for each bin of time, by the share of their free speed that cars lost there. */
#include "report/reports.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGER_SIDE = 400 };

/* A few far roads should not shrink the city to a dot. */
static const double share_left_out = 0.01, margin = 0.15;

struct dot {
	uint32_t link, node; /* of the grid */
};
typedef ARRAY(struct dot) dot_list;

static int rising(const void *left, const void *right)
{
	double a = *(const double *)left, b = *(const double *)right;

	return (a > b) - (a < b);
}

/* Where most activities are along one axis, with a margin, but within the network. */
static void find_range(const struct population *people, int axis, double range_m[2])
{
	const struct network *net = people->net;
	size_t stride = people->stages.count / 100000 + 1, count = 0;
	double *at_m = NEW(double, people->stages.count / stride + 1);

	range_m[0] = INFINITY;
	range_m[1] = -INFINITY;
	for (size_t node = 0; node < net->nodes.count; node++) {
		range_m[0] = fmin(range_m[0], axis ? net->nodes.items[node].y_m : net->nodes.items[node].x_m);
		range_m[1] = fmax(range_m[1], axis ? net->nodes.items[node].y_m : net->nodes.items[node].x_m);
	}
	for (size_t i = 0; i < people->stages.count; i += stride) {
		struct point place = network_along(net, people->stages.items[i].link, 1);

		at_m[count++] = axis ? place.y_m : place.x_m;
	}
	qsort(at_m, count, sizeof *at_m, rising);
	if (net->nodes.count > LONGER_SIDE && count) {
		size_t skipped = (size_t)(share_left_out * (double)count);
		double low_m = at_m[skipped], high_m = at_m[count - 1 - skipped];
		double margin_m = fmax(margin * (high_m - low_m), 2000);

		range_m[0] = fmax(range_m[0], low_m - margin_m);
		range_m[1] = fmin(range_m[1], high_m + margin_m);
	}
	free(at_m);
}

static struct grid choose_grid(const struct population *people)
{
	double x_m[2], y_m[2];

	find_range(people, 0, x_m);
	find_range(people, 1, y_m);
	double spacing_m = fmax(fmax(x_m[1] - x_m[0], y_m[1] - y_m[0]), 1) / (LONGER_SIDE - 3);
	struct grid grid = grid_make(lrint((x_m[1] - x_m[0]) / spacing_m) + 3, lrint((y_m[1] - y_m[0]) / spacing_m) + 3,
				     1, spacing_m / 1000);

	grid.origin[0] = (x_m[0] - spacing_m) / 1000;
	grid.origin[1] = (y_m[0] - spacing_m) / 1000;
	strcpy(grid.unit, "km");
	return grid;
}

static void trace_link(dot_list *dots, const struct grid *grid, const struct network *net, uint32_t link)
{
	struct point from = network_along(net, link, 0), to = network_along(net, link, 1);
	double spacing_m = 1000 * grid->spacing[0];
	int steps =
		1 + (int)fmin(fmax(fabs(to.x_m - from.x_m), fabs(to.y_m - from.y_m)) / spacing_m, 100 * LONGER_SIDE);

	for (int step = 0; step <= steps; step++) {
		struct point place = network_along(net, link, (double)step / steps);
		double column = rint((place.x_m - 1000 * grid->origin[0]) / spacing_m);
		double row = rint((place.y_m - 1000 * grid->origin[1]) / spacing_m);

		if (column >= 0 && column < (double)grid->size[0] && row >= 0 && row < (double)grid->size[1])
			PUSH(dots, (struct dot){ link, (uint32_t)(row * (double)grid->size[0] + column) });
	}
}

/* Where roads overlap, the worst shows. */
static void paint(const struct link_times *times, int32_t bin, const dot_list *dots, struct field *field)
{
	float *lost_percent = field->data;

	for (size_t node = 0; node < grid_nodes(&field->grid); node++)
		lost_percent[node] = NAN;
	for (size_t i = 0; i < dots->count; i++) {
		struct dot dot = dots->items[i];
		int64_t tally = *link_tally(times, bin, dot.link);
		double kept = tally ? (link_free_s(&times->net->links.items[dot.link]) + 1) / tally_mean_s(tally) : 1;

		lost_percent[dot.node] = fmaxf(lost_percent[dot.node], (float)(100 * (1 - kept)));
	}
	field->time = (double)bin * times->bin_s / HOUR_S;
}

int report_map(const struct study *s, struct frames *frames, struct error *e)
{
	const struct network *net = s->people->net;
	struct grid grid = choose_grid(s->people);
	struct field field = field_make(&grid, "speed lost", "%", NEW(float, grid_nodes(&grid)));
	dot_list dots = { 0 };
	int32_t bin, end_bin;
	int status = 0;

	strcpy(field.time_unit, "h");
	for (uint32_t link = 0; link < net->links.count; link++)
		if (net->links.items[link].for_cars)
			trace_link(&dots, &grid, net, link);
	link_times_span(&s->times, &bin, &end_bin);
	do {
		paint(&s->times, bin, &dots, &field);
		status = frames_write(frames, &field, 1, NULL, e);
	} while (!status && ++bin < end_bin);
	free(dots.items);
	free(field.data);
	return status ? -1 : frames_close(frames, e);
}
