#include "base/progress.h"
#include "fem/body.h"
#include "par/ranks.h"
#include <stdlib.h>

/* Rough costs, only ever compared with one another.  They are constants so that every machine takes the same path. */
#define NS_PER_MODEL 150.0
#define NS_PER_MATRIX_ENTRY 6.0
#define NS_PER_FACTOR_ENTRY 12.0
#define NS_PER_FLOP 0.03
#define NS_PER_SOLVE_ENTRY 1.5

static double factor_cost_in_trials(const struct body *body)
{
	const struct mesh *mesh = &body->problem->mesh;
	struct sparse_cost cost = sparse_cost(body->matrix);
	double trial_ns = NS_PER_MODEL * mesh->element_count * mesh->points_per_element;
	double tangent_ns = trial_ns + NS_PER_MATRIX_ENTRY * mesh->element_count * body->part.matrix_size;

	return (tangent_ns + NS_PER_FACTOR_ENTRY * cost.factor_entries + NS_PER_FLOP * cost.factor_flops) /
	       (trial_ns + NS_PER_SOLVE_ENTRY * cost.factor_entries);
}

static int analyse(struct body *body, struct error *e)
{
	const struct problem *problem = body->problem;
	const struct mesh *mesh = &problem->mesh;
	int width = mesh->nodes_per_element * mesh->dimension;

	if (!body->size)
		return error_set(e, "every node is held, so there is nothing to solve");
	int32_t *equations = NEW(int32_t, mesh->element_count * width), *next = equations;

	for (size_t i = 0; i < mesh->element_count; i++)
		for (int n = 0; n < width; n++)
			*next++ = problem->supports
					  .equation_of[3 * (size_t)mesh_nodes_of(
								   mesh, problem->order[i])[n / mesh->dimension] +
						       n % mesh->dimension];
	body->matrix = sparse_create(body->size, equations, mesh->element_count, width, e);
	free(equations);
	if (!body->matrix)
		return -1;
	body->factor_cost = factor_cost_in_trials(body);
	body->nodal_force_n = NEW(double, 3 * mesh->node_count);
	body->face_area_mm2 = NEW(double, mesh->element_count);
	return 0;
}

/* At rest and relaxed, only the supports can make the matrix definite. */
static int factor_at_rest(struct body *body, struct error *e)
{
	const struct supports *supports = &body->problem->supports;
	struct loading rest = loading_create(body->problem);
	double *zeros = NEW(double, 2 * body->size);
	struct balance balance;

	for (size_t i = 0; i < supports->list.count; i++)
		if (supports->list.items[i].kind == SUPPORT_SPRING)
			rest.support[i] =
				curve_at(&supports->list.items[i].value, timeline_at_s(body->problem->timeline, 1));
	int status = body_try(body, zeros, &rest, zeros + body->size, &balance, e) ? -1 : body_factor(body, &rest, e);

	loading_free(&rest);
	free(zeros);
	if (status < 0)
		return -1;
	if (body->indefinite || ranks_any(rank_self() == 0 && sparse_nearly_singular(body->matrix)))
		return error_set(
			e,
			"the body, or a part that is not joined to the rest, is free to drift or turn: --fix more of it");
	return 0;
}

struct loading loading_create(const struct problem *problem)
{
	return (struct loading){ 0, NEW(float, problem->materials.list.count),
				 NEW(double, problem->supports.list.count) };
}

void loading_free(struct loading *loading)
{
	free(loading->activation);
	free(loading->support);
}

int body_open(struct body *body, const struct problem *problem, const struct engine *engine, const uint64_t *count,
	      struct error *e)
{
	size_t first = 0;

	*body = (struct body){ .problem = problem,
			       .size = problem->supports.equation_count,
			       .displacement_mm = NEW(double, 3 * problem->mesh.node_count) };
	for (int rank = 0; rank < rank_self(); rank++)
		first += count[rank];
	if (ranks_agree(part_open(&body->part, problem, engine, first, count[rank_self()], e), e))
		return -1;
	stats_phase("analyse");
	if (ranks_agree(rank_self() ? 0 : analyse(body, e), e))
		return -1;
	ranks_broadcast(&body->factor_cost, sizeof body->factor_cost, 0);
	return factor_at_rest(body, e);
}
