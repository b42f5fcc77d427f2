/*
 * A racing multi-start, for landscapes with many narrow basins.  The best starts each get a (1+1) evolution
 * strategy; after every round a third of them go on, for three times as long (successive halving).
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "model/chance.h"
#include "model/gaussian.h"
#include "problem/pareto.h"
#include "search/method.h"
#include "search/operators.h"

#define FIRST_SIGMA 0.015
#define SAME_BASIN 0.03 /* root mean square distance, as a share of the ranges */

struct racer {
	struct point *best;
	struct gaussian gaussian; /* made when it first runs */
	size_t stalled;           /* results since it last improved */
};

struct race {
	struct method method;
	const struct problem *problem;
	struct random random;
	ARRAY(struct racer) racers;
	ARRAY(size_t) running;
	size_t field, round_length, left_in_round, turn;
};

static bool has_finished(const struct race *s, const struct racer *r)
{
	return r->stalled > 30 + 10 * s->problem->n;
}

static bool shares_basin(const struct race *s, const struct points *better, const struct point *p)
{
	size_t n = s->problem->n;

	return better->count && squared_distance(better->at[points_nearest(better, p->x, n)]->x, p->x, n) <
					SAME_BASIN * SAME_BASIN * (double)n;
}

/* Enter the best racers that have not finished, one from each basin. */
static void begin_round(struct race *s)
{
	struct keyed *order = NEW(struct keyed, s->racers.count);
	struct points better = { 0 };

	for (size_t k = 0; k < s->racers.count; k++) {
		const struct point *p = s->racers.items[k].best;

		order[k] = (struct keyed){ point_feasible(p) ? atan(p->f[0]) : 2 + p->violation, k };
	}
	keyed_sort(order, s->racers.count);
	s->running.count = 0;
	for (size_t k = 0; k < s->racers.count && s->running.count < s->field; k++) {
		struct racer *r = &s->racers.items[order[k].index];

		if (shares_basin(s, &better, r->best))
			continue;
		points_add(&better, r->best);
		if (has_finished(s, r))
			continue;
		if (!r->gaussian.mean)
			gaussian_init(&r->gaussian, s->problem, r->best->x, FIRST_SIGMA);
		PUSH(&s->running, order[k].index);
	}
	s->field = (s->field + 2) / 3;
	s->left_in_round = s->round_length;
	points_free(&better);
	free(order);
}

static bool ask(struct method *method, struct point *p, const struct points *pending)
{
	struct race *s = (struct race *)method;

	(void)pending;
	if (!s->running.count)
		return false;
	size_t k = s->running.items[s->turn++ % s->running.count];
	const struct racer *r = &s->racers.items[k];

	memcpy(p->x, r->best->x, s->problem->n * sizeof *p->x);
	gaussian_sample(&r->gaussian, &s->random, p->x);
	if (r->gaussian.n < s->problem->n && chance(&s->random, 0.2))
		mutate_one(&(struct breeder){ s->problem, &s->random, CLAMPED }, p->x);
	p->origin.maker = k + 1;
	return true;
}

/* Stretch the distribution along the step to x, or with a negative rate shrink it (Arnold and Hansen 2012). */
static void reshape(struct gaussian *g, const double *x, double rate)
{
	double y[MAX_VARIABLES], length = gaussian_distance(g, x);

	gaussian_step(g, x, y);
	matrix_add_outer(&g->covariance, y, rate / (length * length + 1e-100));
	gaussian_refactor(g);
}

/* The one-fifth success rule.  A step that the filter rejects costs nothing, and only teaches where not to go. */
static void learn(struct racer *r, struct point *p)
{
	struct gaussian *g = &r->gaussian;

	if (p->status == POINT_REJECTED) {
		reshape(g, p->x, -0.1);
	} else if (point_order(p, r->best, 1) < 0) {
		reshape(g, p->x, 0.3);
		for (size_t i = 0; i < g->n; i++)
			g->mean[i] = p->x[g->variable[i]];
		g->sigma = fmin(g->sigma * 1.4, 0.3);
		r->best = p;
		r->stalled = 0;
	} else {
		g->sigma *= 0.92;
		r->stalled++;
	}
}

/* Who made a point, or for one from elsewhere the nearest runner. */
static struct racer *owner_of(struct race *s, const struct point *p)
{
	struct points leaders = { 0 };

	if (p->origin.maker)
		return &s->racers.items[p->origin.maker - 1];
	for (size_t k = 0; k < s->running.count; k++)
		points_add(&leaders, s->racers.items[s->running.items[k]].best);
	bool near = shares_basin(s, &leaders, p);
	size_t nearest = near ? s->running.items[points_nearest(&leaders, p->x, s->problem->n)] : 0;

	points_free(&leaders);
	return near ? &s->racers.items[nearest] : NULL;
}

static void tell(struct method *method, struct point *p)
{
	struct race *s = (struct race *)method;
	struct racer *owner = owner_of(s, p);

	if (owner)
		learn(owner, p);
	else if (p->status == POINT_OK)
		PUSH(&s->racers, (struct racer){ .best = p });
	if (p->status != POINT_REJECTED &&
	    (--s->left_in_round == 0 || (owner && s->field == 1 && has_finished(s, owner))))
		begin_round(s);
}

static void destroy(struct method *method)
{
	struct race *s = (struct race *)method;

	for (size_t k = 0; k < s->racers.count; k++)
		gaussian_free(&s->racers.items[k].gaussian);
	free(s->racers.items);
	free(s->running.items);
	free(s);
}

struct method *race_create(const struct search_settings *settings)
{
	struct race *s = NEW(struct race, 1);
	size_t starts = settings->population ? settings->population : MAX(4, settings->budget * 3 / 10);

	s->method = (struct method){ ask, tell, destroy, .design = starts };
	s->problem = settings->problem;
	s->random = random_stream(settings->seed, settings->stream);
	s->left_in_round = starts;
	s->round_length = starts * 7 / 10;
	s->field = MAX(2, s->round_length / (2 * s->problem->n));
	return &s->method;
}
