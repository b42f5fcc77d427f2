#include "search/campaign.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "problem/pareto.h"
#include "search/operators.h"

enum {
	METHOD_ATTEMPTS = 20,    /* then the method's last point is mutated, */
	MUTATION_ATTEMPTS = 200, /* and after that points are drawn at random */
	REPAIR_STEPS = 250,
	MOST_FILTER_CALLS = 10000, /* for one point */
};

void campaign_init(struct campaign *c, const struct search_settings *settings, struct method *method)
{
	size_t count = method->design;

	*c = (struct campaign){ .problem = settings->problem, .method = method };
	c->random = random_stream(settings->seed, UINT64_MAX);
	c->strata = NEW(size_t, c->problem->n * count);
	for (size_t i = 0; i < c->problem->n; i++) {
		for (size_t k = 0; k < count; k++)
			c->strata[i * count + k] = k;
		random_shuffle(&c->random, c->strata + i * count, count, sizeof *c->strata);
	}
}

void campaign_free(struct campaign *c)
{
	c->method->destroy(c->method);
	points_destroy(&c->starts);
	points_destroy(&c->results);
	points_destroy(&c->pending);
	points_destroy(&c->rejected);
	points_free(&c->front);
	map_free(&c->seen);
	free(c->strata);
}

static size_t key_bytes(const struct campaign *c)
{
	return c->problem->n * sizeof(double);
}

static bool is_known(const struct campaign *c, const struct point *p)
{
	for (size_t k = 0; k < c->pending.count; k++)
		if (memcmp(c->pending.at[k]->value, p->value, key_bytes(c)) == 0)
			return true;
	return map_find(&c->seen, p->value, key_bytes(c)) >= 0;
}

static void draw_at_random(struct campaign *c, struct point *p, bool stratified)
{
	size_t count = c->method->design, k = c->results.count + c->pending.count;

	for (size_t i = 0; i < c->problem->n; i++) {
		p->x[i] = random_uniform(&c->random);
		if (stratified)
			p->x[i] = (p->x[i] + (double)c->strata[i * count + k]) / (double)count;
	}
}

/* Returns whether it was the method's idea. */
static bool propose(struct campaign *c, struct point *p, size_t attempt)
{
	bool designing = c->results.count + c->pending.count < c->method->design, by_method = false;

	p->origin = (struct origin){ 0 };
	if (!designing && attempt < METHOD_ATTEMPTS)
		by_method = c->method->ask(c->method, p, &c->pending);
	if (!designing && attempt >= METHOD_ATTEMPTS && attempt < MUTATION_ATTEMPTS)
		mutate_one(&(struct breeder){ c->problem, &c->random, CLAMPED }, p->x);
	else if (!by_method)
		draw_at_random(c, p, designing && attempt == 0);
	point_snap(c->problem, p);
	return by_method;
}

static int test_filter(struct campaign *c, const struct point *p, double *excess, struct error *e)
{
	*excess = 0;
	if (!c->filter.test)
		return 0;
	c->filter_calls++;
	return c->filter.test(c->filter.context, p, excess, e);
}

/* Push a point downhill on the filter's value until it passes, by a (1+1) evolution strategy. */
static int repair(struct campaign *c, struct point *p, double *excess, struct error *e)
{
	struct point *trial = point_clone(c->problem, p);
	double sigma = 0.05, trial_excess;
	int status = 0;

	for (int step = 0; step<REPAIR_STEPS && * excess> 0 && sigma > 1e-3 && status == 0; step++) {
		for (size_t i = 0; i < c->problem->n; i++)
			trial->x[i] = clamp_unit(p->x[i] + sigma * random_normal(&c->random));
		point_snap(c->problem, trial);
		status = test_filter(c, trial, &trial_excess, e);
		sigma = fmin(0.3, sigma * (trial_excess <= *excess ? 1.4 : 0.92));
		if (trial_excess <= *excess) {
			*excess = trial_excess;
			memcpy(p->value, trial->value, key_bytes(c));
			point_locate(c->problem, p);
		}
	}
	free(trial);
	return status;
}

static void reject(struct campaign *c, const struct point *p, double excess)
{
	struct point *rejected = point_clone(c->problem, p);

	rejected->status = POINT_REJECTED;
	rejected->violation = excess;
	points_add(&c->rejected, rejected);
	c->method->tell(c->method, rejected);
}

/* Returns 1 if the point, perhaps repaired, is one to evaluate. */
static int vet(struct campaign *c, struct point *p, bool by_method, struct error *e)
{
	double excess;

	if (!c->problem->noisy && is_known(c, p))
		return 0;
	if (test_filter(c, p, &excess, e) < 0)
		return -1;
	if (excess <= 0)
		return 1;
	if (by_method) {
		reject(c, p, excess);
		return 0;
	}
	if (repair(c, p, &excess, e) < 0)
		return -1;
	return excess <= 0 && (c->problem->noisy || !is_known(c, p));
}

static int choose(struct campaign *c, struct point *p, struct error *e)
{
	double points = problem_points(c->problem), attempts = 1000 + 20 * (double)c->seen.count;
	size_t calls_before = c->filter_calls;

	while (c->next_start < c->starts.count) {
		memcpy(p->x, c->starts.at[c->next_start]->x, key_bytes(c));
		memcpy(p->value, c->starts.at[c->next_start++]->value, key_bytes(c));
		int status = is_known(c, p) ? 0 : vet(c, p, false, e);

		if (status)
			return status;
	}
	if (!c->problem->noisy && (double)(c->seen.count + c->pending.count) >= points)
		return 0;
	for (size_t attempt = 0; (double)attempt < attempts; attempt++) {
		int status = vet(c, p, propose(c, p, attempt), e);

		if (status)
			return status;
		if (c->filter_calls - calls_before > MOST_FILTER_CALLS)
			return c->last_id ? 0 : error_set(e, "the filter passed none of %d points", MOST_FILTER_CALLS);
	}
	return 0;
}

int campaign_ask(struct campaign *c, struct point **asked, struct error *e)
{
	struct point *p = point_create(c->problem);

	p->id = c->last_id + 1;
	int status = choose(c, p, e);

	if (status <= 0)
		free(p);
	else
		campaign_adopt(c, *asked = p);
	return status;
}

void campaign_adopt(struct campaign *c, struct point *p)
{
	p->id = p->id ? p->id : c->last_id + 1;
	c->last_id = MAX(c->last_id, p->id);
	points_add(&c->pending, p);
}

void campaign_withdraw(struct campaign *c, struct point *p)
{
	points_remove(&c->pending, p);
	free(p);
}

bool campaign_tell(struct campaign *c, struct point *p)
{
	points_remove(&c->pending, p);
	points_add(&c->results, p);
	map_add(&c->seen, p->value, key_bytes(c));
	c->method->tell(c->method, p);
	return p->status == POINT_OK && front_add(&c->front, p, c->problem->objectives);
}
