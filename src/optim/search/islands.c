/* The island model: evaluation number k belongs to island k mod count. */
#include <stdlib.h>

#include "base/alloc.h"
#include "problem/pareto.h"
#include "search/method.h"

enum { DESIGNS_BETWEEN_MIGRATIONS = 5, MIGRANTS = 2, STREAMS_PER_ISLAND = 16 };

struct island {
	struct method *method;
	struct points front; /* the best found since the last migration */
	size_t results;
};

struct islands {
	struct method method;
	const struct problem *problem;
	struct points migrants;
	size_t count;
	struct island at[];
};

static bool ask(struct method *method, struct point *p, const struct points *pending)
{
	struct islands *s = (struct islands *)method;
	struct method *home = s->at[p->id % s->count].method;

	return home->ask(home, p, pending);
}

static void migrate(struct islands *s, struct island *from, struct method *to)
{
	pareto_sort(&from->front, s->problem->objectives);
	for (size_t k = 0; k < MIN(from->front.count, MIGRANTS); k++) {
		struct point *migrant = point_clone(s->problem, from->front.at[k]);

		migrant->origin = (struct origin){ 0 };
		points_add(&s->migrants, migrant);
		to->tell(to, migrant);
	}
	from->front.count = 0;
}

static void tell(struct method *method, struct point *p)
{
	struct islands *s = (struct islands *)method;
	struct island *home = &s->at[p->id % s->count];

	home->method->tell(home->method, p);
	if (p->status != POINT_OK)
		return;
	front_add(&home->front, p, s->problem->objectives);
	if (++home->results % (DESIGNS_BETWEEN_MIGRATIONS * home->method->design) == 0)
		migrate(s, home, s->at[(p->id + 1) % s->count].method);
}

static void destroy(struct method *method)
{
	struct islands *s = (struct islands *)method;

	for (size_t k = 0; k < s->count; k++) {
		s->at[k].method->destroy(s->at[k].method);
		points_free(&s->at[k].front);
	}
	points_destroy(&s->migrants);
	free(s);
}

struct method *islands_create(const struct search_settings *settings, method_maker *make, size_t count)
{
	struct islands *s = alloc(1, sizeof *s + count * sizeof *s->at);
	struct search_settings each = *settings;

	each.width = (settings->width + count - 1) / count;
	each.budget = (settings->budget + count - 1) / count;
	for (size_t k = 0; k < count; k++) {
		s->at[k].method = make(&each);
		each.stream += STREAMS_PER_ISLAND;
	}
	s->method =
		(struct method){ ask, tell, destroy, count * s->at->method->design, count * s->at->method->generation };
	s->problem = settings->problem;
	s->count = count;
	return &s->method;
}
