#include <stdlib.h>

#include "shape/surface.h"

/* Distances are kept up to this many nodes. */
static const double BAND = 3;

struct facet {
	struct vec corner[3], normal;
	int64_t low[3], high[3]; /* the nodes within reach */
};

static struct facet facet_in(const struct surface *s, size_t index, const struct level *l, double reach)
{
	struct facet f = { .normal = vec_unit(surface_area_vector(s, s->triangles.items[index])) };
	struct vec box[2] = EMPTY_BOX;

	for (int k = 0; k < 3; k++) {
		f.corner[k] = level_from_space(l, s->points.items[s->triangles.items[index].corner[k]]);
		vec_enclose(box, f.corner[k]);
	}
	for (int a = 0; a < 3; a++) {
		f.low[a] = fmax(0, ceil(box[0].at[a] - reach));
		f.high[a] = fmin(l->grid.size[a] - 1, floor(box[1].at[a] + reach));
	}
	return f;
}

static double distance_squared(const struct facet *f, struct vec point, double height)
{
	double least = INFINITY;

	for (int k = 0; k < 3; k++) {
		struct vec edge = vec_sub(f->corner[(k + 1) % 3], f->corner[k]), offset = vec_sub(point, f->corner[k]);

		if (vec_dot(vec_cross(edge, offset), f->normal) > 0)
			continue;
		double along = vec_dot(offset, edge) / vec_dot(edge, edge);
		offset = vec_step(offset, along < 0 ? 0 : along > 1 ? -1 : -along, edge);
		least = vec_dot(offset, offset) < least ? vec_dot(offset, offset) : least;
	}
	return isinf(least) ? height * height : least;
}

static void lower_distances(const struct facet *f, struct level *l)
{
	for (int64_t z = f->low[2]; z <= f->high[2]; z++)
		for (int64_t y = f->low[1]; y <= f->high[1]; y++)
			for (int64_t x = f->low[0]; x <= f->high[0]; x++) {
				float *nearest = &l->values[level_node(l, x, y, z)];
				double height = vec_dot(vec_sub(vec(x, y, z), f->corner[0]), f->normal);

				if (height * height >= *nearest)
					continue;
				float square = distance_squared(f, vec(x, y, z), height);
				*nearest = square < *nearest ? square : *nearest;
			}
}

/* Flip the axis's bit at the first node behind each crossing.  Rays run slightly off the nodes, to miss edges. */
static void mark_crossings(const struct facet *f, const struct level *l, int axis, uint8_t *flips)
{
	const int u = (axis + 1) % 3, v = (axis + 2) % 3;

	for (int64_t j = f->low[v]; j <= f->high[v]; j++)
		for (int64_t i = f->low[u]; i <= f->high[u]; i++) {
			struct vec ray =
				vec_step(vec_scale(vec_axis(u), i + 1e-6 * M_SQRT2), j + 1e-6 * M_E, vec_axis(v));
			double total = 0, depth = 0;
			int positive = 0;

			for (int k = 0; k < 3; k++) {
				double share = vec_cross(vec_sub(f->corner[(k + 1) % 3], ray),
							 vec_sub(f->corner[(k + 2) % 3], ray))
						       .at[axis];

				positive += share > 0;
				total += share;
				depth += share * f->corner[k].at[axis];
			}
			if (positive % 3 || total == 0 || ceil(depth / total) >= l->grid.size[axis])
				continue;
			ray.at[axis] = fmax(0, ceil(depth / total));
			flips[level_node(l, ray.x, ray.y, ray.z)] ^= 1 << axis;
		}
}

void surface_to_level(const struct surface *s, struct level *l)
{
	const int64_t count = grid_nodes(&l->grid);
	uint8_t *inside = NEW(uint8_t, count);
	int64_t node = 0;

	for (int64_t i = 0; i < count; i++)
		l->values[i] = BAND * BAND;
	for (size_t t = 0; t < s->triangles.count; t++) {
		struct facet wide = facet_in(s, t, l, BAND), narrow = facet_in(s, t, l, 1e-3);

		lower_distances(&wide, l);
		for (int axis = 0; axis < 3; axis++)
			mark_crossings(&narrow, l, axis, inside);
	}
	for (size_t z = 0; z < l->grid.size[2]; z++)
		for (size_t y = 0; y < l->grid.size[1]; y++)
			for (size_t x = 0; x < l->grid.size[0]; x++, node++) {
				const size_t at[3] = { x, y, z };
				float distance = sqrtf(l->values[node]);

				for (int axis = 0; axis < 3; axis++)
					inside[node] ^= at[axis] ? inside[node - level_stride(l, axis)] & 1 << axis : 0;
				/* A node on the surface counts as wall. */
				l->values[node] = __builtin_popcount(inside[node]) >= 2 && distance > 1e-3f ? distance
													    : -distance;
			}
	free(inside);
}
