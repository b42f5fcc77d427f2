/* A shape as a smooth function on a cubic grid: above 0 inside, and near the wall about the distance to it in nodes. */
#pragma once
#include <stdint.h>

#include "base/error.h"
#include "io/field.h"
#include "shape/vec.h"

/* Nodes between a shape and the faces of its grid. */
enum { LEVEL_MARGIN = 4 };

struct level {
	struct grid grid;
	float *values;
};

/* Zeroed, on that grid.  Refuses one that, at so many bytes a node in all, would not fit in memory. */
int level_open(struct level *, const struct grid *, double bytes_per_node, struct error *e);

/* A grid with a node at the anchor, which holds the box with a margin. */
int level_grid(struct grid *, const struct vec box_mm[2], struct vec anchor_mm, double dx_mm, struct error *e);

static inline int64_t level_stride(const struct level *l, int axis)
{
	return axis == 0 ? 1 : (int64_t)l->grid.size[0] * (axis == 1 ? 1 : (int64_t)l->grid.size[1]);
}

static inline int64_t level_node(const struct level *l, int64_t x, int64_t y, int64_t z)
{
	return x + level_stride(l, 1) * y + level_stride(l, 2) * z;
}

static inline struct vec level_point(const struct level *l, int64_t node)
{
	uint32_t row = (uint32_t)node / (uint32_t)l->grid.size[0], plane = row / (uint32_t)l->grid.size[1];

	return vec(node - row * l->grid.size[0], row - plane * l->grid.size[1], plane);
}

/* Points are in nodes.  Interpolated; beyond the grid, the value at its face. */
double level_at(const struct level *, struct vec point);
struct vec level_gradient(const struct level *, int64_t node);

/* Between the grid's nodes and axes, and mm in space. */
struct vec level_to_space(const struct level *, struct vec point);
struct vec level_from_space(const struct level *, struct vec point_mm);
struct vec level_turn_to_space(const struct level *, struct vec direction);
struct vec level_turn_from_space(const struct level *, struct vec direction);

/* Round off the steps of values that are 1 inside and -1 outside.  Every node stays on its side. */
void level_smooth(struct level *);

/* Renumber the axes, cyclically, so that this one comes first. */
void level_roll(struct level *, int axis);
