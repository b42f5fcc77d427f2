#include "search/surrogate.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "model/chance.h"
#include "problem/pareto.h"

#include "search/descent.h"

enum { POPULATION = 50, GENERATIONS = 16, DESCENTS = 8 };

void surrogate_init(struct surrogate *s, const struct breeder *breeder)
{
	const struct problem *problem = breeder->problem;

	*s = (struct surrogate){ .breeder = breeder };
	for (size_t j = 0; j < problem->objectives; j++)
		rbf_init(&s->models[s->model_count++], problem, j, 1);
	if (problem->constraints)
		rbf_init(&s->models[s->model_count++], problem, problem->objectives, problem->constraints);
}

void surrogate_free(struct surrogate *s)
{
	for (size_t m = 0; m < s->model_count; m++)
		rbf_free(&s->models[m]);
	points_free(&s->training);
	points_destroy(&s->candidates);
}

void surrogate_fit(struct surrogate *s)
{
	s->fitted = s->training.count > 2;
	for (size_t m = 0; m < s->model_count && s->fitted; m++)
		s->fitted = rbf_fit(&s->models[m], &s->training);
}

void surrogate_predict(const struct surrogate *s, struct point *p)
{
	const struct problem *problem = s->breeder->problem;

	for (size_t i = 0; i < problem->n; i++) {
		const struct variable *v = &problem->variables[i];

		if (v->levels)
			p->x[i] = variable_level_coordinate(v, variable_level(v, p->x[i]));
	}
	for (size_t m = 0; m < s->model_count; m++)
		rbf_predict(&s->models[m], p->x, p->f);
	for (size_t j = 0; j < problem->constraints; j++)
		p->f[problem->objectives + j] += s->margin[j];
	point_succeed(problem, p);
	for (size_t j = 0; j < problem_outputs(problem); j++)
		if (!isfinite(p->f[j])) {
			memset(p->f, 0, problem_outputs(problem) * sizeof *p->f);
			p->status = POINT_FAILED;
		}
}

void surrogate_check(struct surrogate *s, const struct point *p)
{
	const struct problem *problem = s->breeder->problem;
	double f[MAX_OBJECTIVES + MAX_CONSTRAINTS];

	if (!s->fitted || !problem->constraints || problem->objectives > 1)
		return;
	rbf_predict(&s->models[1], p->x, f);
	for (size_t j = 0; j < problem->constraints; j++) {
		double wanted = fabs(p->f[1 + j] - f[1 + j]) / 2, *margin = &s->margin[j];

		*margin = *margin > 0 && wanted > 0 ? *margin * pow(wanted / *margin, 0.2) : wanted;
	}
}

static void breed(const struct breeder *b, const struct points *parents, double *child)
{
	const double *base = tournament(b, parents)->x, *mate = tournament(b, parents)->x;

	if (chance(b->random, 0.5)) {
		memcpy(child, base, b->problem->n * sizeof *child);
		cross_differential(b, base, mate, parents->at[random_below(b->random, parents->count)]->x, 0.5, 0.9,
				   child);
	} else {
		cross_binary(b, base, mate, child, NULL);
	}
	mutate_polynomial(b, child);
}

void surrogate_evolve(struct surrogate *s, const struct points *parents)
{
	const struct problem *problem = s->breeder->problem;
	struct points *pool = &s->candidates;

	while (pool->count < 2 * POPULATION)
		points_add(pool, point_create(problem));
	const struct points survivors = { pool->at, POPULATION, 0 };

	for (size_t k = 0; k < POPULATION; k++) {
		memcpy(pool->at[k]->x, parents->at[k % parents->count]->x, problem->n * sizeof(double));
		surrogate_predict(s, pool->at[k]);
	}
	for (int generation = 0; generation < GENERATIONS; generation++) {
		for (size_t k = POPULATION; k < pool->count; k++) {
			breed(s->breeder, &survivors, pool->at[k]->x);
			surrogate_predict(s, pool->at[k]);
		}
		pareto_sort(pool, problem->objectives);
	}
	for (size_t k = 0; k < DESCENTS && problem->objectives == 1; k++) {
		struct point *p = pool->at[POPULATION + k];

		memcpy(p->x, (k % 2 ? pool : parents)->at[0]->x, problem->n * sizeof *p->x);
		surrogate_predict(s, p);
		descend(s, p, 0.4 * pow(0.5, (double)k));
	}
}

static double squared_clearance(const struct points *list, const double *x, size_t n)
{
	return list->count ? squared_distance(list->at[points_nearest(list, x, n)]->x, x, n) : INFINITY;
}

/* Whether it is apart from the known points, and nearer to one that worked than to one that failed. */
static bool is_worth_trying(const struct surrogate *s, const struct point *p, const struct standing *standing)
{
	const struct problem *problem = s->breeder->problem;
	double apart = problem->objectives > 1 ? 1e-4 : 1e-7;
	double clearance = squared_clearance(&s->training, p->x, problem->n);

	return fmin(clearance, squared_clearance(standing->pending, p->x, problem->n)) > apart * apart &&
	       clearance < squared_clearance(standing->failures, p->x, problem->n);
}

/* The front as it will be if the pending points turn out as predicted. */
static void expected_front(const struct surrogate *s, const struct standing *standing, struct points *guesses,
			   struct points *front)
{
	for (size_t k = 0; k < standing->front->count && point_feasible(standing->front->at[k]); k++)
		points_add(front, standing->front->at[k]);
	for (size_t k = 0; k < standing->pending->count; k++) {
		struct point *guess = point_clone(s->breeder->problem, standing->pending->at[k]);

		points_add(guesses, guess);
		surrogate_predict(s, guess);
		if (point_feasible(guess))
			points_add(front, guess);
	}
}

struct point *surrogate_choose(const struct surrogate *s, const struct points *list, const struct standing *standing)
{
	struct points guesses = { 0 }, front = { 0 };
	struct keyed *order = alloc(list->count, sizeof *order);
	struct point *chosen = NULL;

	expected_front(s, standing, &guesses, &front);
	for (size_t k = 0; k < list->count; k++) {
		const struct point *p = list->at[k];
		double gain = front_gain(&front, p->f, standing->scale, s->breeder->problem->objectives);

		/* Any feasible candidate comes before any other, and among those the least violation decides. */
		order[k] = (struct keyed){ point_feasible(p) ? -fmax(gain, -1e6) : 1e6 + log1p(p->violation), k };
	}
	keyed_sort(order, list->count);
	for (size_t k = 0; k < list->count && !chosen; k++)
		if (list->at[order[k].index]->status == POINT_OK &&
		    is_worth_trying(s, list->at[order[k].index], standing))
			chosen = list->at[order[k].index];
	free(order);
	points_destroy(&guesses);
	points_free(&front);
	return chosen;
}
