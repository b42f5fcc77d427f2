#include "growth/lumen.h"

#include <stdlib.h>

#include "base/progress.h"
#include "shape/vessel.h"

static const double SLICE_MM = 0.125;

int64_t voxel_of(const struct grid *g, struct vec point)
{
	int64_t voxel = 0;

	for (int axis = 2; axis >= 0; axis--) {
		const double index = (point.at[axis] - g->origin[axis]) / g->spacing[axis] + 0.5;

		if (!(index >= 0 && index < (double)(int64_t)g->size[axis]))
			return -1;
		voxel = voxel * g->size[axis] + (int64_t)index;
	}
	return voxel;
}

/* Where the flow begins and ends. */
static double reach_mm(const struct model *m)
{
	return m->length / 2 - CLAMPED_MM / 2;
}

/* Where the wall is clamped, the lumen is a plain pipe, which runs on past the artery's ends. */
static void survey_voxel(struct lumen *l, const struct level *frame, size_t voxel)
{
	const struct model *m = l->artery->model;
	const struct vec s = artery_straighten(l->artery, level_to_space(frame, level_point(frame, voxel)));
	const double slice = floor((s.x + l->artery->stent_length / 2) / l->slice_mm);
	const bool clamped = fabs(s.x) > m->length / 2 - CLAMPED_MM;

	l->slices[voxel] = slice >= 0 && slice < l->slice_count ? slice : -1;
	if (off_axis(s) > m->radius + (clamped ? 0 : m->depth + m->cell_radius))
		l->hull[voxel] = TISSUE_WALL;
	else if (artery_stent_distance(l->artery, s) < 0)
		l->hull[voxel] = TISSUE_STENT;
}

int lumen_open(struct lumen *l, const struct artery *a, struct error *e)
{
	const struct model *m = a->model;
	const double widest = m->radius + m->depth + m->cell_radius;
	struct vec box[2] = EMPTY_BOX;
	struct grid coarse;

	*l = (struct lumen){ .artery = a, .slice_count = fmax(1, round(a->stent_length / fmax(SLICE_MM, 4 * m->dx))) };
	l->slice_mm = a->stent_length / l->slice_count;
	for (int end = -1; end <= 1; end++)
		for (int side = -1; side <= 1; side += 2)
			vec_enclose(box, artery_bend(a, vec(end * reach_mm(m), side * widest, side * widest)));
	const struct vec anchor = vec(m->dx / 2, m->dx / 2, m->dx / 2);
	if (level_grid(&l->grid, box, anchor, m->dx, e) < 0 || level_grid(&coarse, box, anchor, 2 * m->dx, e) < 0 ||
	    level_open(&l->shear, &coarse, 8 * VESSEL_BYTES_PER_NODE, e) < 0)
		return -1;
	const size_t count = grid_nodes(&l->grid);
	const struct level frame = { .grid = l->grid };
	l->hull = NEW(uint8_t, count);
	l->first = NEW(uint8_t, count);
	l->tissue = NEW(uint8_t, count);
	l->slices = NEW(int16_t, count);
	l->field = NEW(struct motion, count);
#pragma omp parallel for
	for (size_t voxel = 0; voxel < count; voxel++)
		survey_voxel(l, &frame, voxel);
	return 0;
}

void lumen_close(struct lumen *l)
{
	free(l->hull);
	free(l->first);
	free(l->tissue);
	free(l->slices);
	free(l->field);
	free(l->shear.values);
	domain_close(&l->domain);
	slabs_free(&l->slabs);
}

/* Fill the gaps between cells: grow the solid by a voxel each way, then shrink it. */
static void close_gaps(uint8_t *solid, const struct level *frame)
{
	const int64_t count = grid_nodes(&frame->grid);
	uint8_t *spare = alloc_copy(solid, count, 1);

	for (int pass = 0; pass < 6; pass++) {
		const int64_t stride = level_stride(frame, pass % 3);
		const uint8_t *from = pass % 2 ? spare : solid, needed = pass < 3 ? 1 : 3;
		uint8_t *to = pass % 2 ? solid : spare;

#pragma omp parallel for simd
		for (int64_t i = stride; i < count - stride; i++)
			to[i] = (uint8_t)(from[i - stride] + from[i] + from[i + stride]) >= needed;
	}
	free(spare);
}

static void voxelise(struct lumen *l, const struct cells *c, struct level *shape)
{
	const size_t count = grid_nodes(&l->grid);
	uint8_t *solid = l->tissue;

#pragma omp parallel for simd
	for (size_t voxel = 0; voxel < count; voxel++)
		solid[voxel] = l->hull[voxel] != TISSUE_LUMEN;
#pragma omp parallel for
	for (size_t cell = 0; cell < c->count; cell++) {
		int64_t voxel = c->flags[cell] & CELL_FIXED ? -1 : voxel_of(&l->grid, ball_centre(c->balls[cell]));

		if (voxel >= 0)
			__atomic_store_n(&solid[voxel], 1, __ATOMIC_RELAXED);
	}
	close_gaps(solid, shape);
#pragma omp parallel for simd
	for (size_t voxel = 0; voxel < count; voxel++)
		shape->values[voxel] = 1 - 2 * solid[voxel];
	level_smooth(shape);
}

static struct cut cut_at(const struct artery *a, int side, struct condition condition)
{
	const double along = side * reach_mm(a->model), angle = along * a->curvature;

	return (struct cut){ artery_bend(a, vec(along, 0, 0)), vec(cos(angle), -sin(angle), 0), 1.2 * a->model->radius,
			     side < 0, condition };
}

int lumen_trace(struct lumen *l, const struct cells *c, bool is_first, struct error *e)
{
	struct cut ends[2] = { cut_at(l->artery, -1, (struct condition){ GIVEN_FLOW, l->artery->model->flow_ml_s }),
			       cut_at(l->artery, 1, (struct condition){ GIVEN_PRESSURE, 0 }) };
	struct level shape = { l->grid, NEW(float, grid_nodes(&l->grid)) };

	stats_phase("voxels");
	voxelise(l, c, &shape);
	domain_close(&l->domain);
	if (domain_open(&l->domain, &shape, &(cut_list){ ends, 2, 2 }, e) < 0)
		return error_set(e, "the artery has closed");
#pragma omp parallel for
	for (size_t voxel = 0; voxel < grid_nodes(&l->grid); voxel++) {
		bool open = l->domain.kinds[voxel] == NODE_FLUID ||
			    (l->slices[voxel] < 0 && l->domain.level.values[voxel] > 0);

		if (is_first)
			l->first[voxel] = open                             ? TISSUE_LUMEN
					  : l->hull[voxel] == TISSUE_STENT ? TISSUE_STENT
									   : TISSUE_WALL;
		l->tissue[voxel] = open                              ? TISSUE_LUMEN
				   : l->first[voxel] == TISSUE_LUMEN ? TISSUE_NEOINTIMA
								     : l->first[voxel];
	}
	return 0;
}

void lumen_areas(const struct lumen *l, double *lumen, double *neointima)
{
	const struct model *m = l->artery->model;
	double *disc = NEW(double, l->slice_count);

	for (int slice = 0; slice < l->slice_count; slice++)
		lumen[slice] = neointima[slice] = 0;
	for (size_t voxel = 0; voxel < grid_nodes(&l->grid); voxel++)
		if (l->slices[voxel] >= 0) {
			lumen[l->slices[voxel]] += l->tissue[voxel] == TISSUE_LUMEN;
			neointima[l->slices[voxel]] += l->first[voxel] == TISSUE_LUMEN;
			disc[l->slices[voxel]] += l->hull[voxel] != TISSUE_WALL;
		}
	/* A slice's faces fall anywhere among the voxels, so it is scaled by those of the hull, whose area is known. */
	for (int slice = 0; slice < l->slice_count; slice++) {
		const double mm2 = M_PI * pow(m->radius + m->depth + m->cell_radius, 2) / disc[slice];

		neointima[slice] = (neointima[slice] - lumen[slice]) * mm2;
		lumen[slice] *= mm2;
	}
	free(disc);
}
