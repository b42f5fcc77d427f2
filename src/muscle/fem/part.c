#include "fem/part.h"
#include <stdlib.h>

#define LONGEST_LEAP 0.5 /* of a fibre's stretch in one step; more would only waste time on a wild trial */
#define EACH_BLOCK _Pragma("omp parallel for schedule(static) num_threads(part->pool.engine->threads)")

static double *constant_of(const struct part *part, size_t i, int field)
{
	size_t lanes = part->kernels->lanes;

	return (double *)part->job.constants + (i / lanes * block_fields(part->job.shape) + field) * lanes + i % lanes;
}

static double *point_constant_of(const struct part *part, size_t i, int point, int field)
{
	return constant_of(part, i, BLOCK_POINTS + point * point_fields(part->job.shape) + field);
}

static void pack_element(const struct part *part, size_t i, size_t element)
{
	const struct problem *problem = part->problem;
	const struct mesh *mesh = &problem->mesh;

	*constant_of(part, i, BLOCK_SHEAR) = material_shear_mpa(problem_material(problem, element));
	*constant_of(part, i, BLOCK_BULK) = material_bulk_mpa(problem_material(problem, element));
	for (int a = 0; a < mesh->nodes_per_element; a++)
		((int32_t *)part->job.nodes)[i * mesh->nodes_per_element + a] = mesh_nodes_of(mesh, element)[a];
	for (int q = 0; q < mesh->points_per_element; q++) {
		struct integration_point point = mesh_point(mesh, element, q);
		double fibre[3];

		if (!fibres_at(&problem->fibres, mesh, element, &point, fibre))
			fibre[0] = 1;
		*point_constant_of(part, i, q, POINT_VOLUME) = fabs(point.volume);
		for (int k = 0; k < 3; k++)
			*point_constant_of(part, i, q, POINT_FIBRE + k) = fibre[k];
		for (int n = 0; n < mesh->nodes_per_element * mesh->dimension; n++)
			*point_constant_of(part, i, q, POINT_GRADIENTS + n) =
				point.gradient[n / mesh->dimension][n % mesh->dimension];
	}
}

static int open_models(struct part *part, const struct engine *engine, struct error *e)
{
	const struct problem *problem = part->problem;
	int64_t count = 0;

	part->first_model = NEW(int64_t, part->count);
	for (size_t i = 0; i < part->count; i++) {
		bool muscle = problem_is_muscle(problem, part->elements[i]);

		part->first_model[i] = muscle ? count : -1;
		count += muscle * problem->mesh.points_per_element;
	}
	part->committed_stretch = NEW(double, count);
	for (int64_t model = 0; model < count; model++)
		part->committed_stretch[model] = 1;
	return pool_open(&part->pool, engine, count, problem->materials.laws, problem->materials.list.count, e);
}

int part_open(struct part *part, const struct problem *problem, const struct engine *engine, size_t first, size_t count,
	      struct error *e)
{
	const struct mesh *mesh = &problem->mesh;
	size_t freedoms = mesh->nodes_per_element * mesh->dimension;

	*part = (struct part){ .problem = problem,
			       .kernels = ISA_PICK(element_kernels),
			       .elements = problem->order + first,
			       .count = count };
	part->block_count = (count + part->kernels->lanes - 1) / part->kernels->lanes;
	part->tally_size = sizeof(struct element_tally) / sizeof(double) + freedoms;
	part->matrix_size = packed_index(freedoms, 0);
	size_t padded = part->block_count * part->kernels->lanes;

	if (memory_check(sizeof(double) * (double)padded * (part->matrix_size + block_fields(mesh->shape)),
			 "the elements", e) ||
	    open_models(part, engine, e))
		return -1;
	part->tallies = NEW(double, padded * part->tally_size);
	part->matrices = alloc_aligned(padded * part->matrix_size, sizeof(double));
	part->job = (struct element_job){
		.shape = mesh->shape,
		.full_integration = problem->full_integration,
		.constants = alloc_aligned(padded * block_fields(mesh->shape), sizeof(double)),
		.nodes = NEW(int32_t, padded * mesh->nodes_per_element),
		.points = NEW(struct fibre_point, padded * mesh->points_per_element),
	};
	EACH_BLOCK
	for (size_t i = 0; i < padded; i++)
		pack_element(part, i, part->elements[i < count ? i : count - 1]);
	return 0;
}

void part_close(struct part *part)
{
	pool_close(&part->pool);
	free(part->first_model);
	free(part->committed_stretch);
	free(part->tallies);
	free(part->matrices);
	free((void *)part->job.constants);
	free((void *)part->job.nodes);
	free(part->job.points);
}

static struct element_tally *tally_of(const struct part *part, size_t i)
{
	return (struct element_tally *)(part->tallies + i * part->tally_size);
}

static size_t block_end(const struct part *part, size_t block)
{
	size_t end = (block + 1) * part->kernels->lanes;

	return end < part->count ? end : part->count;
}

/* Tally an element's stretches, and hand them to its models.  Returns whether it is sound. */
static bool drive_models(struct part *part, size_t i, const float *activation)
{
	int points = part->problem->mesh.points_per_element,
	    material = part->problem->materials.of_element[part->elements[i]];
	const struct fibre_point *point = part->job.points + i * points;
	const double *volume = point_constant_of(part, i, 0, POINT_VOLUME);
	size_t volume_stride = point_fields(part->job.shape) * part->kernels->lanes;
	struct element_tally tally = { .least_stretch = INFINITY };

	for (int q = 0; q < points; q++) {
		double stretch = point[q].stretch;
		int64_t model = part->first_model[i] + q;

		tally.volume += volume[q * volume_stride];
		tally.mean_stretch += volume[q * volume_stride] * stretch;
		tally.least_stretch = stretch < tally.least_stretch ? stretch : tally.least_stretch;
		tally.most_stretch = stretch > tally.most_stretch ? stretch : tally.most_stretch;
		if (!(point[q].volume_ratio > 0))
			tally.flaw = FLAW_INVERTED;
		if (part->first_model[i] < 0)
			continue;
		part->pool.drives[model] = (struct huxley_drive){ stretch, activation[material], material };
		if (!tally.flaw && !(fabs(stretch - part->committed_stretch[model]) < LONGEST_LEAP))
			tally.flaw = FLAW_TORN;
	}
	tally.mean_stretch /= tally.volume;
	*tally_of(part, i) = tally;
	return !tally.flaw;
}

/* Add a fibre stress that enters S divided by stretch^exponent. */
static void add_fibre_stress(struct fibre_point *point, double stress_mpa, double slope_mpa, double exponent)
{
	double per_stretch = 1 / point->stretch, factor = exponent == 1 ? per_stretch : pow(per_stretch, exponent);

	point->pull_mpa += stress_mpa * factor;
	point->stiffening_mpa += (slope_mpa - exponent * stress_mpa * per_stretch) * factor * per_stretch;
}

static void load_fibres(struct part *part, size_t i)
{
	const struct problem *problem = part->problem;
	const struct material *m = problem_material(problem, part->elements[i]);
	int points = problem->mesh.points_per_element;
	double stiffness_mpa = 0;

	for (int q = 0; q < points; q++) {
		struct fibre_point *point = part->job.points + i * points + q;
		double slope_mpa;

		point->pull_mpa = point->stiffening_mpa = 0;
		if (m->passive_mpa.points.count) {
			double stress_mpa = curve_extended_at(&m->passive_mpa, point->stretch, &slope_mpa);

			add_fibre_stress(point, stress_mpa, slope_mpa, 1);
		}
		if (part->first_model[i] >= 0) {
			const struct huxley_answer *answer = part->pool.answers + part->first_model[i] + q;

			add_fibre_stress(point, m->fibre_share * answer->stress_mpa,
					 m->fibre_share * answer->tangent_mpa, m->stress_exponent);
			stiffness_mpa += answer->stiffness_mpa;
		}
	}
	/* What the attached bridges would bear at full reach: unlike the stress, it is not 0 in free shortening. */
	tally_of(part, i)->bridge_stress_mpa =
		m->fibre_share * stiffness_mpa / points /
		problem->materials.laws[m - problem->materials.list.items].reaches_per_stretch;
}

static void run_loaded(struct part *part, element_kernel *kernel, double *out, size_t stride)
{
	EACH_BLOCK
	for (size_t block = 0; block < part->block_count; block++) {
		for (size_t i = block * part->kernels->lanes; i < block_end(part, block); i++)
			load_fibres(part, i);
		kernel(&part->job, block, out, stride);
	}
}

int part_try(struct part *part, const double *displacement_mm, const float *activation, double dt_s, struct error *e)
{
	bool sound = true;

	part->job.displacement_mm = displacement_mm;
	part->dt_s = dt_s;
#pragma omp parallel for schedule(static) num_threads(part->pool.engine->threads) reduction(& : sound)
	for (size_t block = 0; block < part->block_count; block++) {
		part->kernels->deform(&part->job, block, NULL, 0);
		for (size_t i = block * part->kernels->lanes; i < block_end(part, block); i++)
			sound &= drive_models(part, i, activation);
	}
	if (!sound || !part->count)
		return 0;
	if (pool_step(&part->pool, HUXLEY_TRIAL, dt_s, e))
		return -1;
	run_loaded(part, part->kernels->forces, tally_of(part, 0)->force_n, part->tally_size);
	return 0;
}

int part_stiffen(struct part *part, bool without_pressure, struct error *e)
{
	part->job.without_pressure = without_pressure;
	if (pool_step(&part->pool, HUXLEY_TRIAL_WITH_TANGENT, part->dt_s, e))
		return -1;
	run_loaded(part, part->kernels->stiffness, part->matrices, part->matrix_size);
	return 0;
}

int part_commit(struct part *part, struct error *e)
{
	for (int64_t model = 0; model < part->pool.count; model++)
		part->committed_stretch[model] = part->pool.drives[model].stretch;
	return pool_step(&part->pool, HUXLEY_COMMIT, part->dt_s, e);
}

void part_put_states(struct part *part, const struct huxley_state *states)
{
	for (int64_t model = 0; model < part->pool.count; model++)
		part->committed_stretch[model] = states[model].stretch;
	pool_put_states(&part->pool, states);
}

struct element_view *part_view(const struct part *part)
{
	struct element_view *views = NEW(struct element_view, part->block_count * part->kernels->lanes);
	int points = part->problem->mesh.points_per_element;

	EACH_BLOCK
	for (size_t block = 0; block < part->block_count; block++)
		part->kernels->stress(&part->job, block, (double *)views, sizeof *views / sizeof(double));
	for (size_t i = 0; i < part->count; i++) {
		views[i].stretch = tally_of(part, i)->mean_stretch;
		for (int q = 0; q < points; q++) {
			double share = *point_constant_of(part, i, q, POINT_VOLUME) / tally_of(part, i)->volume;

			views[i].volume_ratio += share * part->job.points[i * points + q].volume_ratio;
			if (part->first_model[i] >= 0)
				views[i].bridge_stress_mpa +=
					share * part->pool.answers[part->first_model[i] + q].stress_mpa;
			for (int k = 0; k < 3; k++)
				views[i].fibre[k] += share * *point_constant_of(part, i, q, POINT_FIBRE + k);
		}
	}
	return views;
}
