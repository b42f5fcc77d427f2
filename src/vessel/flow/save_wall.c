/* The wall for other programs: a row, or a quadrilateral, for each of its points. */
#include <stdlib.h>

#include "base/map.h"
#include "base/text.h"
#include "flow/outcome.h"
#include "io/output.h"
#include "io/vtk.h"

static int save_table(const struct outcome *o, const struct flow *f, const char *path, struct error *e)
{
	const struct level *l = &f->domain->level;
	struct output *out = output_open(path, OUTPUT_TEXT, e);

	if (!out)
		return -1;
	fputs("x_mm\ty_mm\tz_mm\tnx\tny\tnz\tarea_mm2\tpressure_pa\twss_x_pa\twss_y_pa\twss_z_pa\twss_pa\tosi\n",
	      out->file);
	for (size_t i = 0; i < f->wall.count; i++) {
		const struct wall_point *p = &f->wall.items[i];
		const struct vec at = level_to_space(l, p->place), n = level_turn_to_space(l, p->inward);
		const struct vec shear = level_turn_to_space(l, o->stresses[i].shear);

		fprintf(out->file, "%.7g\t%.7g\t%.7g\t%.4f\t%.4f\t%.4f\t%.5g\t%.7g\t%.5g\t%.5g\t%.5g\t%.5g\t%.4f\n",
			at.x, at.y, at.z, n.x, n.y, n.z, p->area * pow(domain_dx_mm(f->domain), 2),
			o->stresses[i].pressure, shear.x, shear.y, shear.z, o->wss_pa[i], outcome_osi(o, i));
	}
	return output_commit(out, e);
}

/* A surface net (Gibson 1998): each cube that the wall passes through has a corner, at the mean of its wall points. */
static struct vec *weave(const struct flow *f, int64_t *corners, size_t *count)
{
	const struct domain *d = f->domain;
	struct vec *places = NEW(struct vec, 4 * f->wall.count);
	int *shares = NEW(int, 4 * f->wall.count);
	struct map cubes = { 0 };

	for (size_t i = 0; i < f->wall.count; i++) {
		const struct wall_point *p = &f->wall.items[i];
		const bool backward = p->link > PAIRS;
		const int axis = (p->link - 1) % PAIRS;
		const int64_t u = level_stride(&d->level, (axis + 1 + backward) % 3),
			      v = level_stride(&d->level, (axis + 2 - backward) % 3);
		const int64_t low = p->node + (backward ? d->step[p->link] : 0),
			      around[4] = { low, low - u, low - u - v, low - v };

		for (int k = 0; k < 4; k++) {
			size_t corner = corners[4 * i + k] = map_add(&cubes, &around[k], sizeof *around);

			places[corner] = vec_add(places[corner], p->place);
			shares[corner]++;
		}
	}
	*count = cubes.count;
	for (size_t i = 0; i < cubes.count; i++)
		places[i] = level_to_space(&d->level, vec_scale(places[i], 1.0 / shares[i]));
	map_free(&cubes);
	free(shares);
	return places;
}

static int save_surface(const struct outcome *o, const struct flow *f, const char *path, struct error *e)
{
	const size_t count = f->wall.count;
	int64_t *corners = NEW(int64_t, 5 * count), *ends = corners + 4 * count;
	uint8_t *types = NEW(uint8_t, count);
	struct vec *shears = NEW(struct vec, count);
	double *pressures = NEW(double, 2 * count), *osi = pressures + count;
	const struct vtk_array arrays[] = { { "wss", FIELD_F64, 1, o->wss_pa },
					    { "shear", FIELD_F64, 3, shears },
					    { "pressure", FIELD_F64, 1, pressures },
					    { "osi", FIELD_F64, 1, osi } };
	struct vtk_mesh mesh = { .xyz_type = FIELD_F64,
				 .cells = count,
				 .cell_types = types,
				 .corners = corners,
				 .corners_end = ends,
				 .cell_arrays = arrays,
				 .cell_array_count = COUNT_OF(arrays) };
	struct vec *places = weave(f, corners, &mesh.points);

	mesh.xyz = places;
	for (size_t i = 0; i < count; i++) {
		types[i] = VTK_QUAD;
		ends[i] = 4 * (i + 1);
		shears[i] = level_turn_to_space(&f->domain->level, o->stresses[i].shear);
		pressures[i] = o->stresses[i].pressure;
		osi[i] = outcome_osi(o, i);
	}
	int status = vtk_save_mesh(path, &mesh, e);
	free(corners);
	free(types);
	free(shears);
	free(pressures);
	free(places);
	return status;
}

int outcome_save_wall(const struct outcome *o, const struct flow *f, const char *path, struct error *e)
{
	return (text_ends(path, ".vtu") ? save_surface : save_table)(o, f, path, e);
}
