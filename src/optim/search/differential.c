/* Differential evolution (Storn and Price 1997): best/1/bin, with the scale drawn anew for each trial. */
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "problem/pareto.h"
#include "search/method.h"
#include "search/operators.h"

#define CROSSOVER_SHARE 0.7

struct differential {
	struct method method;
	struct random random;
	struct breeder breeder;
	struct points members;
	const struct point *best;
	size_t turn;
};

static bool ask(struct method *method, struct point *p, const struct points *pending)
{
	struct differential *s = (struct differential *)method;
	size_t count = s->members.count;

	(void)pending;
	if (count < method->generation)
		return false;
	size_t target = s->turn++ % count, a = random_below(&s->random, count);
	size_t b = (a + 1 + random_below(&s->random, count - 1)) % count;
	double scale = 0.5 + 0.5 * random_uniform(&s->random);

	memcpy(p->x, s->members.at[target]->x, s->breeder.problem->n * sizeof *p->x);
	cross_differential(&s->breeder, s->best->x, s->members.at[a]->x, s->members.at[b]->x, scale, CROSSOVER_SHARE,
			   p->x);
	p->origin.maker = target + 1;
	return true;
}

static void tell(struct method *method, struct point *p)
{
	struct differential *s = (struct differential *)method;

	if (p->status == POINT_REJECTED)
		return;
	if (!s->best || point_order(p, s->best, 1) < 0)
		s->best = p;
	if (s->members.count < method->generation) {
		points_add(&s->members, p);
		return;
	}
	size_t target = p->origin.maker ? p->origin.maker - 1 : (p->id - 1) % s->members.count;

	if (point_order(p, s->members.at[target], 1) <= 0)
		s->members.at[target] = p;
}

static void destroy(struct method *method)
{
	points_free(&((struct differential *)method)->members);
	free(method);
}

struct method *differential_create(const struct search_settings *settings)
{
	struct differential *s = alloc(1, sizeof *s);
	size_t population = settings->population ? settings->population : MIN(MAX(20, 5 * settings->problem->n), 100);

	s->method = (struct method){ ask, tell, destroy, .design = population, .generation = population };
	s->random = random_stream(settings->seed, settings->stream);
	s->breeder = (struct breeder){ settings->problem, &s->random, BOUNDED };
	return &s->method;
}
