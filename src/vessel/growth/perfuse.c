/* The flow through the lumen, and the shear that it leaves for the cells. */
#include <stdlib.h>

#include "base/progress.h"
#include "growth/lumen.h"

/* The cells only ask whether the shear is above a threshold. */
static const double TOLERANCE = 0.02;

/* Steps for each node of length: the flow has this long to follow the wall, and longer from a guess. */
static const double WARM_STEPS = 2, COLD_STEPS = 10;
enum { SPREADS = 2 };

/* Give each voxel without a value the mean of its neighbours' along one axis. */
static void spread(struct level *map, int axis)
{
	const int64_t count = grid_nodes(&map->grid), stride = level_stride(map, axis);
	float *old = alloc_copy(map->values, count, sizeof *old);

	for (int64_t i = stride; i < count - stride; i++)
		if (old[i] < 0)
			map->values[i] = old[i - stride] < 0   ? old[i + stride]
					 : old[i + stride] < 0 ? old[i - stride]
							       : (old[i - stride] + old[i + stride]) / 2;
	free(old);
}

static void map_shear(struct lumen *l, const struct flow *f)
{
	const size_t count = grid_nodes(&l->shear.grid);
	struct stress *stresses = NEW(struct stress, f->wall.count);
	float *areas = NEW(float, count), *shear = memset(l->shear.values, 0, count * sizeof(float));

	stats_phase("wall shear");
	wall_stress(&f->wall, 1, f->domain, f->field, f->fluid.viscosity_pa_s, stresses);
	for (size_t i = 0; i < f->wall.count; i++) {
		const int64_t voxel =
			voxel_of(&l->shear.grid, level_to_space(&f->domain->level, f->wall.items[i].place));

		areas[voxel] += f->wall.items[i].area;
		shear[voxel] += f->wall.items[i].area * vec_length(stresses[i].shear);
	}
	for (size_t voxel = 0; voxel < count; voxel++)
		shear[voxel] = areas[voxel] > 0 ? shear[voxel] / areas[voxel] : -1;
	for (int pass = 0; pass < 3 * SPREADS; pass++)
		spread(&l->shear, pass % 3);
	free(stresses);
	free(areas);
}

int lumen_solve(struct lumen *l, struct flow *f, bool is_first, bool gpu, struct error *e)
{
	const struct model *m = l->artery->model;

	if (flow_open(f, &l->domain, (struct fluid){ m->density_kg_m3, m->viscosity_pa_s }, l->field, &l->slabs, gpu,
		      e) < 0)
		return -1;
	if (is_first)
		flow_guess(f);
	if (flow_settle(f, TOLERANCE, (is_first ? COLD_STEPS : WARM_STEPS) * flow_length(f), e) < 0)
		return -1;
	map_shear(l, f);
	return 0;
}

double lumen_shear_pa(const struct lumen *l, struct ball cell)
{
	const int64_t voxel = voxel_of(&l->shear.grid, ball_centre(cell));

	return voxel < 0 ? -1 : l->shear.values[voxel];
}
