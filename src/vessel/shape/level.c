#include "shape/level.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

static const double MOST_NODES = 2e9;

int level_open(struct level *l, const struct grid *grid, double bytes_per_node, struct error *e)
{
	if (memory_check(bytes_per_node * (double)grid_nodes(grid), "the lattice", e) < 0)
		return -1;
	*l = (struct level){ *grid, NEW(float, grid_nodes(grid)) };
	return 0;
}

int level_grid(struct grid *grid, const struct vec box_mm[2], struct vec anchor_mm, double dx_mm, struct error *e)
{
	struct vec first, size;

	for (int a = 0; a < 3; a++) {
		first.at[a] = floor((box_mm[0].at[a] - anchor_mm.at[a]) / dx_mm) - LEVEL_MARGIN;
		size.at[a] = ceil((box_mm[1].at[a] - anchor_mm.at[a]) / dx_mm) + LEVEL_MARGIN + 1 - first.at[a];
	}
	if (!(size.x * size.y * size.z <= MOST_NODES))
		return error_set(e, "a spacing of %g mm needs %.0f x %.0f x %.0f nodes, and the limit is %g in all",
				 dx_mm, size.x, size.y, size.z, MOST_NODES);
	*grid = grid_make(size.x, size.y, size.z, dx_mm);
	memcpy(grid->origin, vec_step(anchor_mm, dx_mm, first).at, sizeof grid->origin);
	return 0;
}

static double blend(double from, double to, double share)
{
	return from + share * (to - from);
}

double level_at(const struct level *l, struct vec point)
{
	const int64_t row = level_stride(l, 1), plane = level_stride(l, 2);
	const float *v = l->values;
	struct vec share;

	for (int a = 0; a < 3; a++) {
		double last = (double)(int64_t)l->grid.size[a] - 1.000001; /* just below 0 for a single slice */
		double at = point.at[a] < 0 ? 0 : point.at[a] > last ? last : point.at[a];

		share.at[a] = at - (double)(int64_t)at;
		v += (int64_t)at * level_stride(l, a);
	}
	double near = blend(blend(v[0], v[1], share.x), blend(v[row], v[row + 1], share.x), share.y);
	v += plane;
	return blend(near, blend(blend(v[0], v[1], share.x), blend(v[row], v[row + 1], share.x), share.y), share.z);
}

struct vec level_gradient(const struct level *l, int64_t node)
{
	struct vec gradient;

	for (int a = 0; a < 3; a++)
		gradient.at[a] = (l->values[node + level_stride(l, a)] - l->values[node - level_stride(l, a)]) / 2;
	return gradient;
}

struct vec level_to_space(const struct level *l, struct vec point)
{
	struct vec place;

	grid_place(&l->grid, point.at, place.at);
	return place;
}

struct vec level_from_space(const struct level *l, struct vec point_mm)
{
	struct vec point;

	grid_index(&l->grid, point_mm.at, point.at);
	return point;
}

static struct vec axis_of(const struct level *l, int axis)
{
	const double *d = l->grid.direction[axis];

	return vec(d[0], d[1], d[2]);
}

struct vec level_turn_to_space(const struct level *l, struct vec d)
{
	return vec_step(vec_step(vec_scale(axis_of(l, 0), d.x), d.y, axis_of(l, 1)), d.z, axis_of(l, 2));
}

struct vec level_turn_from_space(const struct level *l, struct vec d)
{
	return vec(vec_dot(d, axis_of(l, 0)), vec_dot(d, axis_of(l, 1)), vec_dot(d, axis_of(l, 2)));
}

/* The binomial filter 1 4 6 4 1.  What it takes from the wrong row at the grid's faces stays within the margin. */
static void blur(const float *from, float *to, int64_t count, int64_t stride)
{
	memcpy(to, from, 2 * stride * sizeof *to);
	memcpy(to + count - 2 * stride, from + count - 2 * stride, 2 * stride * sizeof *to);
#pragma omp parallel for simd
	for (int64_t i = 2 * stride; i < count - 2 * stride; i++)
		to[i] = (from[i - 2 * stride] + from[i + 2 * stride] + 4 * (from[i - stride] + from[i + stride]) +
			 6 * from[i]) /
			16;
}

void level_smooth(struct level *l)
{
	const int64_t count = grid_nodes(&l->grid);
	const float slope = 0.75f, clearance = 0.03f;
	float *once = NEW(float, count), *twice = NEW(float, count), *values = l->values;

	blur(values, once, count, level_stride(l, 0));
	blur(once, twice, count, level_stride(l, 1));
	blur(twice, once, count, level_stride(l, 2));
#pragma omp parallel for simd
	for (int64_t i = 0; i < count; i++) {
		float depth = values[i] * once[i] / slope;

		values[i] *= depth > clearance ? depth : clearance;
	}
	free(once);
	free(twice);
}

void level_roll(struct level *l, int axis)
{
	struct level rolled = { l->grid, NEW(float, grid_nodes(&l->grid)) };
	int64_t stride[3];
	float *to = rolled.values;

	for (int a = 0; a < 3; a++) {
		rolled.grid.size[a] = l->grid.size[(a + axis) % 3];
		memcpy(rolled.grid.direction[a], l->grid.direction[(a + axis) % 3], sizeof l->grid.direction[a]);
		stride[a] = level_stride(l, (a + axis) % 3);
	}
	for (size_t z = 0; z < rolled.grid.size[2]; z++)
		for (size_t y = 0; y < rolled.grid.size[1]; y++)
			for (size_t x = 0; x < rolled.grid.size[0]; x++)
				*to++ = l->values[x * stride[0] + y * stride[1] + z * stride[2]];
	free(l->values);
	*l = rolled;
}
