#include "fem/body.h"
#include "base/progress.h"
#include "par/ranks.h"
#include <stdlib.h>
#include <string.h>

/* On the diagonal of a moved end's equation: a solve then moves that end by what is asked, and by nothing else. */
#define RIGID_N_PER_MM 1e40

/* The imbalance that is accepted, as shares of the elements' forces, of the bridges', and of the bulk modulus. */
#define FORCE_TOLERANCE 1e-8
#define BRIDGE_TOLERANCE 3e-6
#define ROUNDING_TOLERANCE 1e-13

/* Every rank's bytes in order, on the first. */
static const double *gather(struct body *body, const void *mine, size_t size)
{
	if (rank_count() == 1)
		return mine;
	stats_phase("exchange");
	buffer_clear(&body->gathered);
	ranks_gather(mine, size, &body->gathered);
	return (const double *)body->gathered.data;
}

static double square(double x)
{
	return x * x;
}

static void add_forces(struct body *body, size_t element, const struct element_tally *tally, double *slack_squared)
{
	const struct mesh *mesh = &body->problem->mesh;
	const int32_t *nodes = mesh_nodes_of(mesh, element);
	const double *force_n = tally->force_n;
	double size_squared = 0, bulk_mpa = material_bulk_mpa(problem_material(body->problem, element));

	for (int a = 0; a < mesh->nodes_per_element; a++) {
		for (int i = 0; i < mesh->dimension; i++, force_n++) {
			body->nodal_force_n[3 * (size_t)nodes[a] + i] += *force_n;
			size_squared += square(*force_n);
		}
	}
	if (!body->face_area_mm2[element])
		body->face_area_mm2[element] = pow(tally->volume, 1 - 1.0 / mesh->dimension);
	*slack_squared += square(FORCE_TOLERANCE) * size_squared +
			  square(body->face_area_mm2[element] *
				 (BRIDGE_TOLERANCE * tally->bridge_stress_mpa + ROUNDING_TOLERANCE * bulk_mpa));
}

static void add_stretches(struct balance *b, size_t element, const struct element_tally *tally)
{
	double furthest = tally->most_stretch * tally->least_stretch > 1 ? tally->most_stretch : tally->least_stretch;

	b->mean_stretch += tally->volume * tally->mean_stretch;
	b->least_stretch = tally->least_stretch < b->least_stretch ? tally->least_stretch : b->least_stretch;
	b->most_stretch = tally->most_stretch > b->most_stretch ? tally->most_stretch : b->most_stretch;
	if (fabs(furthest - 1) >= fabs(b->element_stretch - 1)) {
		b->element = element;
		b->element_stretch = furthest;
	}
}

static struct balance add_elements(struct body *body, const double *tallies)
{
	const struct problem *problem = body->problem;
	struct balance b = { .element_stretch = 1, .least_stretch = INFINITY };
	double slack_squared = 0, volume = 0;

	memset(body->nodal_force_n, 0, 3 * problem->mesh.node_count * sizeof(double));
	for (size_t i = 0; i < problem->mesh.element_count; i++) {
		const struct element_tally *tally = (const struct element_tally *)(tallies + i * body->part.tally_size);
		size_t element = problem->order[i];

		if (tally->flaw)
			return (struct balance){ .flaw = tally->flaw, .element = element };
		add_forces(body, element, tally, &slack_squared);
		if (problem_is_muscle(problem, element) || !problem->muscle_count) {
			add_stretches(&b, element, tally);
			volume += tally->volume;
		}
	}
	b.mean_stretch /= volume;
	b.tolerance_n = sqrt(slack_squared);
	return b;
}

static void read_gauge(const struct body *body, struct balance *b)
{
	const struct gauge *gauge = &body->problem->supports.gauge;

	for (size_t i = 0; i < gauge->group->nodes.count; i++) {
		size_t freedom = 3 * (size_t)gauge->group->nodes.items[i] + gauge->axis;

		b->force_n += gauge->sign * body->nodal_force_n[freedom];
		b->displacement_mm += body->displacement_mm[freedom] / gauge->group->nodes.count;
	}
}

/* Returns its length. */
static double form_residual(const struct body *body, const double *unknowns, const struct loading *loading,
			    double *residual_n)
{
	const struct supports *supports = &body->problem->supports;
	double sum = 0;

	memset(residual_n, 0, body->size * sizeof *residual_n);
	for (size_t i = 0; i < 3 * body->problem->mesh.node_count; i++)
		if (supports->equation_of[i] != HELD)
			residual_n[supports->equation_of[i]] += body->nodal_force_n[i];
	for (size_t i = 0; i < supports->list.count; i++) {
		const struct support *s = supports->list.items + i;

		if (s->kind == SUPPORT_MOVE)
			residual_n[s->equation] = 0;
		else if (s->kind == SUPPORT_LOAD)
			residual_n[s->equation] -= loading->support[i];
		else if (s->kind == SUPPORT_SPRING)
			residual_n[s->equation] += loading->support[i] * unknowns[s->equation];
	}
	for (size_t i = 0; i < body->size; i++)
		sum += square(residual_n[i]);
	return sqrt(sum);
}

int body_try(struct body *body, const double *unknowns, const struct loading *loading, double *residual_n,
	     struct balance *b, struct error *e)
{
	const int32_t *equation_of = body->problem->supports.equation_of;
	struct part *part = &body->part;

	stats_phase("trials");
	for (size_t i = 0; i < 3 * body->problem->mesh.node_count; i++)
		body->displacement_mm[i] = equation_of[i] == HELD ? 0 : unknowns[equation_of[i]];
	if (part_try(part, body->displacement_mm, loading->activation, loading->dt_s, e))
		return -1;
	stats_work(body->problem->mesh.element_count, "elements");
	const double *tallies = gather(body, part->tallies, part->count * part->tally_size * sizeof(double));

	if (rank_self() == 0 && !(*b = add_elements(body, tallies)).flaw) {
		b->imbalance_n = form_residual(body, unknowns, loading, residual_n);
		read_gauge(body, b);
	}
	ranks_broadcast(b, sizeof *b, 0);
	ranks_broadcast(residual_n, body->size * sizeof *residual_n, 0);
	return 0;
}

static void assemble(struct body *body, const double *element_matrices, const struct loading *loading)
{
	const struct supports *supports = &body->problem->supports;

	sparse_assemble(body->matrix, element_matrices);
	for (size_t i = 0; i < supports->list.count; i++) {
		const struct support *s = supports->list.items + i;

		if (s->kind == SUPPORT_MOVE || s->kind == SUPPORT_SPRING)
			*sparse_diagonal(body->matrix, s->equation) +=
				s->kind == SUPPORT_MOVE ? RIGID_N_PER_MM : loading->support[i];
	}
}

/* A heavier diagonal makes any matrix positive definite, and still gives a direction of descent. */
static int factor_stiffened(struct body *body, struct error *e)
{
	int status = 0;

	for (double extra = 1e-6; !status && extra < 100; extra *= 30) {
		for (size_t i = 0; i < body->size; i++)
			*sparse_diagonal(body->matrix, i) = fabs(*sparse_diagonal(body->matrix, i)) * (1 + extra);
		status = sparse_factor(body->matrix, e);
	}
	return status;
}

static int factor_tangent(struct body *body, const struct loading *loading, struct error *e)
{
	struct part *part = &body->part;
	int status = 0;

	stats_phase("tangents");
	if (part_stiffen(part, body->indefinite, e))
		return -1;
	const double *matrices = gather(body, part->matrices, part->count * part->matrix_size * sizeof(double));

	if (rank_self() == 0) {
		assemble(body, matrices, loading);
		stats_phase("factor");
		stats_work(1, "factors");
		status = sparse_factor(body->matrix, e);
		if (!status && body->indefinite)
			status = factor_stiffened(body, e);
		if (status < 0)
			return -1;
	}
	ranks_broadcast(&status, sizeof status, 0);
	return status;
}

/* Far from equilibrium, a nearly incompressible body has wild pressures, which are mostly what spoils its tangent. */
int body_factor(struct body *body, const struct loading *loading, struct error *e)
{
	body->indefinite = false;
	int status = factor_tangent(body, loading, e);

	body->indefinite = !status;
	return status ? status : factor_tangent(body, loading, e);
}

void body_solve(struct body *body, double *vector)
{
	stats_phase("solve");
	if (rank_self() == 0)
		sparse_solve(body->matrix, vector, vector);
	stats_work(1, "solves");
	ranks_broadcast(vector, body->size * sizeof *vector, 0);
}

void body_move_ends(struct body *body, double *unknowns, const struct loading *loading)
{
	const struct supports *supports = &body->problem->supports;
	double *push = NEW(double, body->size);
	bool moving = false;

	for (size_t i = 0; i < supports->list.count; i++) {
		const struct support *s = supports->list.items + i;

		if (s->kind == SUPPORT_MOVE) {
			push[s->equation] = RIGID_N_PER_MM * (loading->support[i] - unknowns[s->equation]);
			moving |= fabs(loading->support[i] - unknowns[s->equation]) > 1e-13 * fabs(loading->support[i]);
		}
	}
	if (moving)
		body_solve(body, push);
	for (size_t i = 0; moving && i < body->size; i++)
		unknowns[i] += push[i];
	for (size_t i = 0; i < supports->list.count; i++)
		if (supports->list.items[i].kind == SUPPORT_MOVE)
			unknowns[supports->list.items[i].equation] = loading->support[i];
	free(push);
}

struct element_view *body_view(struct body *body)
{
	const struct problem *problem = body->problem;
	struct element_view *mine = part_view(&body->part), *views = NULL;
	const struct element_view *all =
		(const struct element_view *)gather(body, mine, body->part.count * sizeof *mine);

	if (rank_self() == 0) {
		views = NEW(struct element_view, problem->mesh.element_count);
		for (size_t i = 0; i < problem->mesh.element_count; i++)
			views[problem->order[i]] = all[i];
	}
	free(mine);
	return views;
}
