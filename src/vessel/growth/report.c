/* What a course writes. */
#include <stdlib.h>

#include "base/progress.h"
#include "base/text.h"
#include "flow/outcome.h"
#include "growth/course.h"
#include "io/output.h"
#include "io/vtk.h"
#include "par/ranks.h"

void report_day(struct course *c)
{
	const int count = c->lumen.slice_count, day = c->hour / 24;
	const size_t printed = c->table.size;
	double *lumen = NEW(double, 2 * count), *neointima = lumen + count, mean_lumen = 0, mean_neointima = 0,
	       least = INFINITY;

	if (day == 0) {
		buffer_puts(&c->table, "day\tlumen_mm2\tmin_lumen_mm2\tneointima_mm2\tneointima_percent\tcells\n");
		buffer_puts(&c->slices, "day\tx_mm\tlumen_mm2\tneointima_mm2\tneointima_percent\n");
	}
	lumen_areas(&c->lumen, lumen, neointima);
	for (int i = 0; i < count; i++) {
		mean_lumen += lumen[i] / count;
		mean_neointima += neointima[i] / count;
		least = fmin(least, lumen[i]);
		buffer_printf(&c->slices, "%d\t%.4f\t%.4f\t%.4f\t%.2f\n", day,
			      (i + 0.5 - count / 2.0) * c->lumen.slice_mm, lumen[i], neointima[i],
			      100 * neointima[i] / (lumen[i] + neointima[i]));
	}
	buffer_printf(&c->table, "%d\t%.4f\t%.4f\t%.4f\t%.2f\t%zu\n", day, mean_lumen, least, mean_neointima,
		      100 * mean_neointima / (mean_lumen + mean_neointima), c->cells.count);
	if (rank_self() == 0 && output_is_stdout(c->options->table)) {
		progress_erase();
		fputs(c->table.data + printed, stdout);
		fflush(stdout);
	}
	free(lumen);
}

static int save_cloud(const struct cells *c, const char *path, struct error *e)
{
	const size_t count = c->count;
	float *xyz = NEW(float, 5 * count), *radii = xyz + 3 * count, *strains = radii + count;
	uint8_t *born = NEW(uint8_t, 3 * count), *covered = born + count, *cycling = covered + count;
	const struct vtk_array arrays[] = { { "type", FIELD_U8, 1, c->types },   { "radius", FIELD_F32, 1, radii },
					    { "strain", FIELD_F32, 1, strains }, { "new", FIELD_U8, 1, born },
					    { "covered", FIELD_U8, 1, covered }, { "cycling", FIELD_U8, 1, cycling } };
	const struct vtk_mesh mesh = { .points = count,
				       .xyz_type = FIELD_F32,
				       .xyz = xyz,
				       .point_arrays = arrays,
				       .point_array_count = COUNT_OF(arrays) };

	for (size_t i = 0; i < count; i++) {
		memcpy(xyz + 3 * i, &c->balls[i], 3 * sizeof *xyz);
		radii[i] = c->balls[i].r;
		strains[i] = c->lives[i].strain;
		born[i] = i >= c->original;
		covered[i] = c->flags[i] & CELL_COVERED && c->flags[i] & CELL_EXPOSED;
		cycling[i] = !!(c->flags[i] & CELL_CYCLING);
	}
	int status = vtk_save_mesh(path, &mesh, e);
	free(xyz);
	free(born);
	return status;
}

static int save_cells(const struct course *c, struct error *e)
{
	const struct course_options *o = c->options;
	const int64_t day = c->hour / 24;

	if (!text_ends(o->cells, ".pvd"))
		return day == o->days ? save_cloud(&c->cells, o->cells, e) : 0;
	const size_t frame = o->every_days ? (day + o->every_days - 1) / o->every_days : 0;
	double *days = NEW(double, frame + 1);
	char *path = vtk_frame_path(o->cells, frame, "vtu");

	for (size_t i = 0; i <= frame; i++)
		days[i] = i < frame ? (int64_t)i * o->every_days : day;
	int status = save_cloud(&c->cells, path, e) < 0 ? -1 : vtk_save_series(o->cells, "vtu", days, frame + 1, e);
	free(days);
	free(path);
	return status;
}

static struct field tissue_field(const struct lumen *l)
{
	struct field field = field_make(&l->grid, "tissue", "", NULL);

	field.type = FIELD_U8;
	field.data = alloc_copy(l->tissue, grid_nodes(&l->grid), 1);
	return field;
}

static struct field drug_field(const struct course *c)
{
	const struct level *frame = &c->lumen.domain.level;
	float *values = NEW(float, grid_nodes(&frame->grid));

	for (size_t voxel = 0; voxel < grid_nodes(&frame->grid); voxel++)
		values[voxel] = drug_dose(c->artery.model, c->hour) *
				drug_at(&c->drug, level_to_space(frame, level_point(frame, voxel)));
	return field_make(&frame->grid, "drug", "", values);
}

int report_pictures(struct course *c, const struct flow *f, struct error *e)
{
	struct field fields[2 + FLOW_FIELDS];
	size_t count = 0;

	stats_phase("writing");
	if (c->options->cells && ranks_agree(rank_self() == 0 ? save_cells(c, e) : 0, e) < 0)
		return -1;
	if (!c->frames)
		return 0;
	fields[count++] = tissue_field(&c->lumen);
	if (c->drug.values)
		fields[count++] = drug_field(c);
	if (f) {
		struct outcome now;

		outcome_open(&now, f);
		outcome_measure(&now, f);
		count += outcome_fields(&now, NULL, f, fields + count);
		outcome_close(&now);
	}
	return fields_flush(fields, count, c->hour / 24.0, "day", c->frames, e);
}

/* Cropped along x to where both ends of the lumen cross the faces whole, so that lbflow finds them. */
static int save_mask(const struct course *c, struct error *e)
{
	const struct model *m = c->artery.model;
	const struct grid *whole = &c->lumen.grid;
	const double end_mm = artery_bend(&c->artery, vec(m->length / 2 - CLAMPED_MM / 2, -m->radius, 0)).x;
	const size_t skip = ceil((-end_mm - whole->origin[0]) / m->dx), rows = whole->size[1] * whole->size[2];
	struct field mask = tissue_field(&c->lumen);
	uint8_t *to = mask.data;

	strcpy(mask.name, "lumen");
	mask.grid.size[0] -= 2 * skip;
	mask.grid.origin[0] += skip * m->dx;
	for (size_t row = 0; row < rows; row++)
		for (size_t x = skip; x < whole->size[0] - skip; x++)
			*to++ = c->lumen.domain.kinds[row * whole->size[0] + x] == NODE_FLUID;
	int status = field_save(c->options->mask, &mask, 1, e);
	free(mask.data);
	return status;
}

int report_tables(const struct course *c, struct error *e)
{
	const struct course_options *o = c->options;

	if (!output_is_stdout(o->table) && text_save(o->table, c->table.data, e) < 0)
		return -1;
	return o->slices ? text_save(o->slices, c->slices.data, e) : 0;
}

int report_finish(struct course *c, struct error *e)
{
	const struct course_options *o = c->options;

	stats_phase("writing");
	if (c->frames && frames_close(c->frames, e) < 0)
		return -1;
	if (rank_self() != 0)
		return 0;
	if (report_tables(c, e) < 0)
		return -1;
	return o->mask ? save_mask(c, e) : 0;
}
