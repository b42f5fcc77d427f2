/* Recursive bisection of the y-z plane. */
#include <stdlib.h>

#include "sched/ranges.h"
#include "tissue/domain.h"

int64_t box_nodes(const struct geometry *g, const struct box *b)
{
	int64_t nodes = 0;

	for (size_t z = b->low[1]; z < (size_t)b->end[1]; z++)
		nodes += geometry_row_first(g, b->end[0] + z * g->grid.size[1]) -
			 geometry_row_first(g, b->low[0] + z * g->grid.size[1]);
	return nodes;
}

/* Where to cut a box along one axis, between two groups of ranks. */
static int cut(const struct geometry *g, const struct box *whole, int axis, const double speed[2])
{
	size_t layers = (size_t)(whole->end[axis] - whole->low[axis]), first[3];
	double *nodes = NEW(double, layers + 1);
	struct box layer = *whole;

	for (size_t i = 0; i < layers; i++) {
		layer.low[axis] = whole->low[axis] + (int)i;
		layer.end[axis] = layer.low[axis] + 1;
		nodes[i] = (double)box_nodes(g, &layer);
	}
	ranges_cut(layers, nodes, &(struct workers){ .count = 2, .speed = speed }, first);
	free(nodes);
	return whole->low[axis] + (int)first[1];
}

static void bisect(const struct geometry *g, struct box whole, int ranks, const double *speed, struct box *boxes)
{
	int axis = whole.end[1] - whole.low[1] >= whole.end[0] - whole.low[0], half = ranks / 2;
	double group_speed[2] = { 0 };
	struct box lower = whole, upper = whole;

	if (ranks == 1) {
		*boxes = whole.low[0] < whole.end[0] && whole.low[1] < whole.end[1] ? whole : (struct box){ 0 };
		return;
	}
	for (int rank = 0; rank < ranks; rank++)
		group_speed[rank >= half] += speed ? speed[rank] : 1;
	lower.end[axis] = upper.low[axis] = cut(g, &whole, axis, group_speed);
	bisect(g, lower, half, speed, boxes);
	bisect(g, upper, ranks - half, speed ? speed + half : NULL, boxes + half);
}

struct box *boxes_cut(const struct geometry *g, int ranks, const double *speed)
{
	struct box *boxes = NEW(struct box, ranks);

	bisect(g, (struct box){ .end = { (int)g->grid.size[1], (int)g->grid.size[2] } }, ranks, speed, boxes);
	return boxes;
}
