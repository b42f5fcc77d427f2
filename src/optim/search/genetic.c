/*
 * The elitist genetic algorithm, which for several objectives is NSGA-II (Deb, Pratap, Agarwal and Meyarivan 2002).
 * Parents and children compete whenever a generation of results is in, whichever parents those came from.
 */
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "model/chance.h"
#include "problem/pareto.h"
#include "search/method.h"
#include "search/operators.h"

struct genetic {
	struct method method;
	struct random random;
	struct breeder breeder;
	struct points parents, children;
	struct point *sibling;
	bool sibling_waits;
};

static bool ask(struct method *method, struct point *p, const struct points *pending)
{
	struct genetic *s = (struct genetic *)method;
	size_t bytes = s->breeder.problem->n * sizeof *p->x;

	(void)pending;
	if (!s->parents.count)
		return false;
	if (s->sibling_waits) {
		memcpy(p->x, s->sibling->x, bytes);
	} else {
		const double *a = tournament(&s->breeder, &s->parents)->x, *b = tournament(&s->breeder, &s->parents)->x;

		memcpy(p->x, a, bytes);
		memcpy(s->sibling->x, b, bytes);
		if (chance(&s->random, 0.9))
			cross_binary(&s->breeder, a, b, p->x, s->sibling->x);
	}
	s->sibling_waits = !s->sibling_waits;
	mutate_polynomial(&s->breeder, p->x);
	return true;
}

static void tell(struct method *method, struct point *p)
{
	struct genetic *s = (struct genetic *)method;

	if (p->status == POINT_REJECTED)
		return;
	points_add(&s->children, p);
	if (s->children.count < method->generation)
		return;
	while (s->children.count)
		points_add(&s->parents, s->children.at[--s->children.count]);
	pareto_sort(&s->parents, s->breeder.problem->objectives);
	s->parents.count = method->generation;
	s->sibling_waits = false;
}

static void destroy(struct method *method)
{
	struct genetic *s = (struct genetic *)method;

	points_free(&s->parents);
	points_free(&s->children);
	free(s->sibling);
	free(s);
}

struct method *genetic_create(const struct search_settings *settings)
{
	struct genetic *s = alloc(1, sizeof *s);
	size_t population = settings->population ? settings->population : 100;

	s->method = (struct method){ ask, tell, destroy, .design = population, .generation = population };
	s->random = random_stream(settings->seed, settings->stream);
	s->breeder = (struct breeder){ settings->problem, &s->random, BOUNDED };
	s->sibling = point_create(settings->problem);
	return &s->method;
}
