/* The convolutional quadtree (Visheratin et al. 2018): each cut is placed to keep the densest spot in one piece. */
#pragma once
#include "base/alloc.h"
#include <stdint.h>

struct quad_point {
	double x, y;
	float weight;
	uint32_t item; /* the caller's */
};

/* A cell holds its low edges and not its high ones, except at the rim of the root. */
struct quad_cell {
	double low[2], high[2], weight;
	uint32_t first_point, point_count;
	uint32_t first_child; /* of four: low x and low y, high x, high y, both high; 0 in a leaf */
};

/* A cell splits while it is heavier than max_weight, shallower than max_depth and over twice min_size both ways. */
struct quad_limits {
	double max_weight, min_size;
	int max_depth;
};

/* The root is first, and a cell comes before its children.  Release by free(items). */
typedef ARRAY(struct quad_cell) quadtree;

/* The root is a square around the points.  They are reordered, so that each cell's lie together. */
quadtree quadtree_build(struct quad_point *points, size_t count, struct quad_limits);

/* The number of the leaf that holds a place, or that is at the rim nearest to it. */
size_t quadtree_leaf(const quadtree *, double x, double y);
