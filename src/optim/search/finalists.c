#include "search/finalists.h"

#include <math.h>
#include <stdlib.h>

#include "base/map.h"
#include "problem/pareto.h"

size_t finalists_reserve(size_t budget)
{
	return MIN(budget / 8, 500);
}

static struct point *fresh_copy(const struct problem *problem, const struct point *p)
{
	struct point *copy = point_create(problem);

	for (size_t i = 0; i < problem->n; i++)
		copy->value[i] = p->value[i];
	point_locate(problem, copy);
	return copy;
}

/* Luck scatters the best results about the optimum, so their centre is often better than any of them. */
static struct point *centre_of(const struct problem *problem, const struct points *sorted)
{
	struct point *centre = fresh_copy(problem, sorted->at[0]);
	size_t count = 1 + sorted->count / 8;

	for (size_t k = 1; k < count; k++)
		for (size_t i = 0; i < problem->n; i++)
			if (problem->variables[i].kind != VARIABLE_CATEGORY)
				centre->x[i] += (sorted->at[k]->x[i] - centre->x[i]) / (double)(k + 1);
	point_snap(problem, centre);
	return centre;
}

void finalists_choose(const struct problem *problem, const struct points *results, size_t evaluations,
		      struct points *finalists)
{
	struct points sorted = { 0 };
	size_t wanted = problem->objectives > 1 ? evaluations / 3 : (size_t)sqrt((double)evaluations / 2);

	for (size_t k = 0; k < results->count; k++)
		if (results->at[k]->status == POINT_OK)
			points_add(&sorted, results->at[k]);
	pareto_sort(&sorted, problem->objectives);
	for (size_t k = 0; k < MIN(MAX(wanted, 1), sorted.count); k++)
		points_add(finalists, fresh_copy(problem, sorted.at[k]));
	if (problem->objectives == 1 && sorted.count)
		points_add(finalists, centre_of(problem, &sorted));
	points_free(&sorted);
}

struct tally {
	struct point *mean;
	double repeats;
};

static void count_repeat(const struct problem *problem, struct tally *tally, const struct point *p)
{
	if (!tally->mean)
		tally->mean = fresh_copy(problem, p);
	tally->repeats++;
	for (size_t j = 0; j < problem_outputs(problem); j++)
		tally->mean->f[j] += (p->f[j] - tally->mean->f[j]) / tally->repeats;
	tally->mean->seconds += (p->seconds - tally->mean->seconds) / tally->repeats;
	tally->mean->id = p->id;
	point_succeed(problem, tally->mean);
}

void finalists_average(const struct problem *problem, const struct points *results, struct points *means)
{
	struct tally *tallies = NEW(struct tally, results->count);
	struct map distinct = { 0 };

	for (size_t k = 0; k < results->count; k++) {
		const struct point *p = results->at[k];
		size_t known = distinct.count;

		if (p->status != POINT_OK)
			continue;
		size_t number = map_add(&distinct, p->value, problem->n * sizeof *p->value);

		if (number < known)
			count_repeat(problem, &tallies[number], p);
	}
	/* The search repeats a few points by chance, and one lucky repeat must not beat a finalist's many. */
	double most = 0;

	for (size_t k = 0; k < distinct.count; k++)
		most = fmax(most, tallies[k].repeats);
	for (size_t k = 0; k < distinct.count; k++)
		if (tallies[k].mean && tallies[k].repeats >= fmin(most, problem->objectives > 1 ? 2 : sqrt(most)))
			points_add(means, tallies[k].mean);
		else
			free(tallies[k].mean);
	map_free(&distinct);
	free(tallies);
}
