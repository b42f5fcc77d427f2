/* The nearest of a set of points, and the nearest road. */
#pragma once
#include "roads/network.h"
#include "space/quadtree.h"

/* Starts zeroed.  All points are added before the first is looked for. */
struct nearest {
	ARRAY(struct quad_point) points;
	quadtree tree;
};

void nearest_add(struct nearest *, struct point, uint32_t item);

/* There must be a point.  Of equally near ones, the least item. */
uint32_t nearest_item(struct nearest *, struct point);
void nearest_free(struct nearest *);

/* Start it as { net }. */
struct link_finder {
	const struct network *net;
	bool *core;
	struct nearest nodes;
};

/* The nearest link at the nearest node, among those of the network's core if it has any. */
uint32_t link_finder_nearest(struct link_finder *, struct point);
void link_finder_free(struct link_finder *);
