/* Recursive bisection of the y-z plane. */
#include <stdlib.h>

#include "sched/ranges.h"
#include "tissue/domain.h"

/* A tile holds several rows, so a cut along y leaves a thicker layer waiting for the halo than one along z. */
enum { ROWS_PER_PLANE = 3 };
/* The other axis is cut when that balances the ranks this much better. */
static const double WORTH_MORE_HALO = 1.035;

int64_t box_nodes(const struct geometry *g, const struct box *b)
{
	int64_t nodes = 0;

	for (size_t z = b->low[1]; z < (size_t)b->end[1]; z++)
		nodes += geometry_row_first(g, b->end[0] + z * g->grid.size[1]) -
			 geometry_row_first(g, b->low[0] + z * g->grid.size[1]);
	return nodes;
}

/* Where to cut a box along one axis, between two groups of ranks; *time is then the slower group's. */
static int cut(const struct geometry *g, const struct box *whole, int axis, const double speed[2], double *time)
{
	size_t layers = (size_t)(whole->end[axis] - whole->low[axis]), first[3];
	double *nodes = NEW(double, layers + 1);
	struct box layer = *whole;

	for (size_t i = 0; i < layers; i++) {
		layer.low[axis] = whole->low[axis] + (int)i;
		layer.end[axis] = layer.low[axis] + 1;
		nodes[i] = (double)box_nodes(g, &layer);
	}
	*time = ranges_cut(layers, nodes, &(struct workers){ .count = 2, .speed = speed }, first);
	free(nodes);
	return whole->low[axis] + (int)first[1];
}

static void bisect(const struct geometry *g, struct box whole, int ranks, const double *speed, struct box *boxes)
{
	int rows = whole.end[0] - whole.low[0], planes = whole.end[1] - whole.low[1], half = ranks / 2;
	int axis = planes > 1 && rows <= ROWS_PER_PLANE * planes;
	double group_speed[2] = { 0 }, time[2];
	struct box lower = whole, upper = whole;

	if (ranks == 1) {
		*boxes = whole.low[0] < whole.end[0] && whole.low[1] < whole.end[1] ? whole : (struct box){ 0 };
		return;
	}
	for (int rank = 0; rank < ranks; rank++)
		group_speed[rank >= half] += speed ? speed[rank] : 1;
	const int at[2] = { cut(g, &whole, 0, group_speed, &time[0]), cut(g, &whole, 1, group_speed, &time[1]) };
	axis = time[axis] > WORTH_MORE_HALO * time[!axis] ? !axis : axis;
	lower.end[axis] = upper.low[axis] = at[axis];
	bisect(g, lower, half, speed, boxes);
	bisect(g, upper, ranks - half, speed ? speed + half : NULL, boxes + half);
}

struct box *boxes_cut(const struct geometry *g, const struct box *whole, int ranks, const double *speed)
{
	struct box *boxes = NEW(struct box, ranks);

	bisect(g, whole ? *whole : (struct box){ .end = { (int)g->grid.size[1], (int)g->grid.size[2] } }, ranks, speed,
	       boxes);
	return boxes;
}
