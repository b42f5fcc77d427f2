#include "shape/section.h"

#include <stdlib.h>

/* An opening is sampled this many times as finely as the lattice. */
static const double FINENESS = 2;

/* The reciprocal of each equation's diagonal, with the wall at its true distance (Gibou 2002); 0 outside. */
static float *reciprocal_diagonals(const struct level *l, const uint8_t *kinds, int64_t *fluid_count)
{
	const int64_t count = grid_nodes(&l->grid), row = level_stride(l, 1), plane = level_stride(l, 2);
	const int64_t steps[4] = { row, -row, plane, -plane };
	float *reciprocals = NEW(float, count);
	int64_t fluid = 0;

#pragma omp parallel for reduction(+ : fluid)
	for (int64_t node = 0; node < count; node++) {
		float diagonal = 0;

		if (kinds[node] != NODE_FLUID)
			continue;
		for (int k = 0; k < 4; k++) {
			float there = l->values[node + steps[k]];

			diagonal += there > 0 ? 1 : 1 - there / l->values[node];
		}
		reciprocals[node] = 1 / diagonal;
		fluid++;
	}
	*fluid_count = fluid;
	return reciprocals;
}

/* Over-relaxation, for the slices from first to before last. */
static void relax(const struct level *l, const float *reciprocals, float *s, int64_t first, int64_t last, float factor)
{
	const int64_t row = level_stride(l, 1), plane = level_stride(l, 2), count = grid_nodes(&l->grid);

	for (int64_t start = plane; start < count - plane; start += row)
#pragma omp simd
		for (int64_t i = start + first; i < start + last; i++)
			s[i] += factor *
				((s[i - row] + s[i + row] + s[i - plane] + s[i + plane] + 1) * reciprocals[i] - s[i]);
}

float *section_solve(const struct level *l, const uint8_t *kinds)
{
	const int64_t slices = l->grid.size[0], batch = 64;
	int64_t fluid_count;
	float *reciprocals = reciprocal_diagonals(l, kinds, &fluid_count), *s = NEW(float, grid_nodes(&l->grid));
	double width = fmax(2, 1.3 * sqrt((double)fluid_count / slices));

#pragma omp parallel for
	for (int64_t first = 0; first < slices; first += batch)
		for (int round = 0; round < 2 * width; round++)
			relax(l, reciprocals, s, first, first + batch < slices ? first + batch : slices,
			      2 / (1 + M_PI / (width + 2)));
	free(reciprocals);
	return s;
}

/* Where a point of the lattice falls in the opening's own grid. */
static struct vec on_profile(const struct opening *o, struct vec point)
{
	struct vec tangents[2], offset = vec_scale(vec_sub(point, o->centre), FINENESS);
	double middle = (o->profile.grid.size[1] - 1) / 2.0;

	vec_tangents(o->outward, tangents);
	return vec(0, middle + vec_dot(offset, tangents[0]), middle + vec_dot(offset, tangents[1]));
}

/* Other vessels may pass near the opening, so only samples near its own nodes are taken. */
static void sample_around(const struct opening *o, const struct level *shape, struct vec point, uint8_t *taken)
{
	const struct level *plane = &o->profile;
	const double middle = (plane->grid.size[1] - 1) / 2.0, reach = 2 * FINENESS;
	struct vec at = on_profile(o, point), tangents[2];

	vec_tangents(o->outward, tangents);
	for (int64_t z = lround(at.z - reach); z <= lround(at.z + reach); z++)
		for (int64_t y = lround(at.y - reach); y <= lround(at.y + reach); y++) {
			int64_t node = level_node(plane, 0, y, z);
			struct vec place = vec_step(o->centre, (y - middle) / FINENESS, tangents[0]);

			if (!taken[node])
				plane->values[node] =
					FINENESS *
					level_at(shape, vec_step(place, (z - middle) / FINENESS, tangents[1]));
			taken[node] = plane->values[node] > 0 ? NODE_FLUID : NODE_BEYOND;
		}
}

void section_open(struct opening *o, const struct level *shape)
{
	const size_t side = 2 * (size_t)(FINENESS * (o->radius + 4)) + 1;
	struct level *plane = &o->profile;
	uint8_t *kinds = NEW(uint8_t, side * side);

	*plane = (struct level){ grid_make(1, side, side, 1), NEW(float, side *side) };
	for (size_t i = 0; i < o->nodes.count; i++)
		sample_around(o, shape, level_point(shape, o->nodes.items[i]), kinds);
	for (size_t i = 0; i < side * side; i++)
		if (kinds[i] != NODE_SOLID)
			o->area += fmin(1, fmax(0, 0.5 + plane->values[i])) / (FINENESS * FINENESS);
	float *speeds = section_solve(plane, kinds);
	free(plane->values);
	plane->values = speeds;
	free(kinds);
}

double section_speed(const struct opening *o, struct vec point)
{
	return level_at(&o->profile, on_profile(o, point));
}
