#include "fem/share.h"
#include "base/progress.h"
#include "fem/part.h"
#include "io/chunkmap.h"
#include "par/ranks.h"
#include "sched/split.h"
#include <stdlib.h>

enum { PROBE_STEPS = 6, CPU_PROBE_ELEMENTS = 1024, GPU_PROBE_ELEMENTS = 16384 };

/* Elements per second, in the quickest of a few steps of a sample that is being stretched and activated. */
static int measure_speed(const struct problem *problem, const struct engine *engine, uint64_t capacity, double *speed,
			 struct error *e)
{
	const struct mesh *mesh = &problem->mesh;
	size_t most = engine->device.gpu ? GPU_PROBE_ELEMENTS : CPU_PROBE_ELEMENTS * engine->threads;
	size_t count = fmax(1, fmin(fmin(mesh->element_count, most), capacity));
	struct part part;

	if (part_open(&part, problem, engine, 0, count, e))
		return -1;
	double *displacement_mm = NEW(double, 3 * mesh->node_count);
	float *activation = NEW(float, problem->materials.list.count);
	int status = 0;

	for (size_t i = 0; i < problem->materials.list.count; i++)
		activation[i] = 1;
	*speed = 0;
	for (int step = 1; step <= PROBE_STEPS && !status; step++) {
		for (size_t i = 0; i < 3 * mesh->node_count; i++)
			displacement_mm[i] = 1e-4 * step * mesh->xyz[i / 3][i % 3];
		double start_s = clock_s();

		status = part_try(&part, displacement_mm, activation, 1e-3, e) || part_commit(&part, e) ? -1 : 0;
		*speed = fmax(*speed, count / fmax(clock_s() - start_s, 1e-9));
	}
	part_close(&part);
	free(displacement_mm);
	free(activation);
	return status;
}

static int share_by_speed(const struct problem *problem, const struct engine *engine, uint64_t *count, struct error *e)
{
	uint64_t capacity = engine_capacity(engine) / problem->mesh.points_per_element;
	double speed = 1;

	if (ranks_agree(measure_speed(problem, engine, capacity, &speed, e), e))
		return -1;
	double *speeds = NEW(double, rank_count());
	uint64_t *capacities = NEW(uint64_t, rank_count());

	ranks_allgather(&speed, sizeof speed, speeds);
	ranks_allgather(&capacity, sizeof capacity, capacities);
	int status = split_items(problem->mesh.element_count, &(struct workers){ rank_count(), speeds, capacities },
				 count, e);

	for (int rank = 0; rank < rank_count() && cli_stats && !status; rank++)
		cli_note("rank %d: %.3g elements/s, room for %llu, takes %llu", rank, speeds[rank],
			 (unsigned long long)capacities[rank], (unsigned long long)count[rank]);
	free(speeds);
	free(capacities);
	return status;
}

/* The plan may count elements or cross-bridge models; those are rounded to whole elements. */
static int share_by_plan(const struct problem *problem, const char *path, uint64_t *count, struct error *e)
{
	uint64_t elements = problem->mesh.element_count,
		 models = problem->muscle_count * problem->mesh.points_per_element;
	uint64_t models_before = 0, elements_before = 0;
	struct error of_models;

	if (!chunkmap_read_counts(path, elements, rank_count(), count, e))
		return 0;
	if (!models || chunkmap_read_counts(path, models, rank_count(), count, &of_models))
		return error_prefix(e, "a plan must share out the %llu elements or the %llu models",
				    (unsigned long long)elements, (unsigned long long)models);
	for (int rank = 0; rank < rank_count(); rank++) {
		models_before += count[rank];
		count[rank] = (models_before * elements + models / 2) / models - elements_before;
		elements_before += count[rank];
	}
	return 0;
}

int share_elements(const struct problem *problem, const struct engine *engine, const char *plan_path, uint64_t *count,
		   struct error *e)
{
	count[0] = problem->mesh.element_count;
	if (plan_path)
		return share_by_plan(problem, plan_path, count, e);
	return rank_count() > 1 ? share_by_speed(problem, engine, count, e) : 0;
}
