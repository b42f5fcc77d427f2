/* A mask of voxels.  Its ends are where it reaches the faces of its grid. */
#include <stdlib.h>

#include "io/nrrd.h"
#include "shape/vessel.h"

static int load_mask(struct level *mask, const struct vessel_request *r, struct error *e)
{
	struct field field;

	if (nrrd_load(r->path, &field, e) < 0)
		return -1;
	*mask = (struct level){ field.grid, field.data };
	for (int a = 0; a < 3; a++) {
		double *spacing = &mask->grid.spacing[a];

		*spacing = isnan(*spacing) ? r->dx_mm : *spacing * r->mm_per_unit;
		mask->grid.origin[a] *= r->mm_per_unit;
		if (field.components != 1 || field.grid.size[a] < 2 || !(*spacing > 0)) {
			free(field.data);
			return error_set(e, "%s: %s", r->path,
					 *spacing > 0 ? "a mask has three dimensions and one value in each voxel"
						      : "the file gives no spacing; --dx can");
		}
	}
	for (size_t i = 0; i < grid_nodes(&field.grid); i++)
		mask->values[i] = (r->label ? mask->values[i] == r->label : mask->values[i] > 0) ? 1 : -1;
	return 0;
}

/* Resample to cubes.  The margin repeats the faces, so that vessels run on through them. */
static int resample(struct level *l, const struct level *mask, double dx_mm, struct error *e)
{
	struct vec box[2] = { vec(0, 0, 0) }, ratio, first;
	struct grid grid;

	for (int a = 0; a < 3; a++) {
		ratio.at[a] = dx_mm / mask->grid.spacing[a];
		box[1].at[a] = (fmax(1, round(mask->grid.size[a] / ratio.at[a])) - 1.25) * dx_mm;
		first.at[a] = (0.5 - LEVEL_MARGIN) * ratio.at[a] - 0.5;
	}
	if (level_grid(&grid, box, box[0], dx_mm, e) < 0)
		return -1;
	memcpy(grid.direction, mask->grid.direction, sizeof grid.direction);
	memcpy(grid.origin, level_to_space(mask, first).at, sizeof grid.origin);
	if (level_open(l, &grid, VESSEL_BYTES_PER_NODE, e) < 0)
		return -1;
#pragma omp parallel for
	for (size_t node = 0; node < grid_nodes(&grid); node++) {
		struct vec at = level_point(l, node);

		at = vec_add(first, vec(at.x * ratio.x, at.y * ratio.y, at.z * ratio.z));
		l->values[node] = level_at(mask, at) > 0 ? 1 : -1;
	}
	return 0;
}

static void find_end(struct vessel *v, int axis, int side)
{
	const struct level *l = &v->level;
	const int u = (axis + 1) % 3, w = (axis + 2) % 3;
	struct vec at = vec_scale(vec_axis(axis), side < 0 ? LEVEL_MARGIN : l->grid.size[axis] - 1 - LEVEL_MARGIN);
	struct vec sum = vec(0, 0, 0);
	double count = 0;

	for (size_t j = LEVEL_MARGIN; j < l->grid.size[w] - LEVEL_MARGIN; j++)
		for (size_t i = LEVEL_MARGIN; i < l->grid.size[u] - LEVEL_MARGIN; i++) {
			at.at[u] = i;
			at.at[w] = j;
			if (l->values[level_node(l, at.x, at.y, at.z)] > 0) {
				sum = vec_add(sum, at);
				count++;
			}
		}
	if (count == 0)
		return;
	struct vec outward = vec_scale(vec_axis(axis), side),
		   centre = vec_step(vec_scale(sum, 1 / count), 0.5, outward);
	struct cut cut = { level_to_space(l, centre), level_turn_to_space(l, outward), .radius = INFINITY };
	PUSH(&v->ends, (struct end){ cut, "face", count * pow(l->grid.spacing[0], 2) });
}

int vessel_from_mask(struct vessel *v, const struct vessel_request *r, struct error *e)
{
	struct level mask;

	if (load_mask(&mask, r, e) < 0)
		return -1;
	const double *spacing = mask.grid.spacing;
	int status = resample(&v->level, &mask,
			      isnan(r->dx_mm) ? fmin(spacing[0], fmin(spacing[1], spacing[2])) : r->dx_mm, e);
	free(mask.values);
	if (status < 0)
		return -1;
	for (int face = 0; face < 6; face++)
		find_end(v, face / 2, face % 2 ? 1 : -1);
	level_smooth(&v->level);
	return 0;
}
