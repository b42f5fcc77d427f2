/*
 * CMA-ES with restarts at doubled population (Auger and Hansen 2005).  When assisted, a generation is sampled
 * whole but evaluated only until a quadratic model agrees with the results; the model ranks the rest (Hansen 2019).
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "model/cma.h"
#include "model/quadratic.h"
#include "problem/pareto.h"
#include "search/method.h"

#define FIRST_SIGMA 0.2
#define ENOUGH_AGREEMENT 0.85
#define TRUSTED_DEVIATIONS 2.5
enum { LARGEST_POPULATION = 2048, CHEAP_TERMS = 100 };

/* A larger budget means cheap evaluations, so fits are then rationed.  A fit costs the cube of its terms. */
enum { EXPENSIVE_BUDGET = 20000 };
#define FIRST_CREDIT 2e11
#define CREDIT_FOR_A_RESULT 1e6

struct cmaes {
	struct method method;
	struct search_settings settings;
	struct random sampling, spare; /* apart, so that the generations do not depend on how often it is asked */
	bool assisted, running;
	struct cma cma;
	struct quadratic model;
	struct gaussian frame; /* the distribution as it was at the last fit */
	size_t population, restarts, epoch;

	struct points members; /* this generation's samples, the most promising first; f is the model's value */
	size_t asked;          /* of the members */
	struct points fresh;   /* told in this generation */
	size_t next_check;     /* the number of fresh points at which the model is tried again */
	size_t doubts;         /* generations in a row in which it was of no use */

	struct points recent, history; /* of this run: what the model, and the trend, are fitted to */
	double fitting_credit;
	const struct point *best, *run_best;
	size_t since_progress, since_failure; /* in results */
};

static void fit(struct cmaes *s, struct quadratic *model, const struct points *points, size_t latest)
{
	quadratic_free(model);
	if (!s->assisted || s->fitting_credit < 0)
		return;
	quadratic_fit(model, points, latest);
	if (s->settings.budget > EXPENSIVE_BUDGET)
		s->fitting_credit -= (double)(model->terms * model->terms * points->count) / 2;
}

static void fit_model(struct cmaes *s)
{
	gaussian_assign(&s->frame, &s->cma.gaussian);
	fit(s, &s->model, &s->recent, MAX(15, MIN(s->fresh.count * 6 / 5, s->population * 3 / 4)));
}

static void sort_by_model(const struct cmaes *s, struct points *list)
{
	for (size_t k = 0; k < list->count; k++)
		list->at[k]->f[0] = quadratic_predict(&s->model, list->at[k]->x);
	points_sort(list, 1);
}

/* The model's minimum joins the samples; unless the model seems exact, no further away than it can be trusted. */
static void inject_minimum(const struct cmaes *s, double *x)
{
	const struct gaussian *g = &s->cma.gaussian;
	double y[MAX_VARIABLES];

	quadratic_minimum(&s->model, x);
	double excess = gaussian_distance(g, x) / (TRUSTED_DEVIATIONS * sqrt((double)g->n));

	if (excess <= 1 || s->model.agreement == 1)
		return;
	gaussian_step(g, x, y);
	for (size_t i = 0; i < g->n; i++)
		y[i] /= excess;
	gaussian_place(g, y, x);
}

static void begin_generation(struct cmaes *s)
{
	/* With many slots the results are stale, and the model must not run too many generations ahead of them. */
	size_t least = MAX(1 + s->population / 50, (s->settings.width + 5) / 4);

	s->epoch++;
	s->asked = s->fresh.count = 0;
	s->next_check = MIN(s->population, least << MIN(s->doubts / 4, 8));
	while (s->members.count < s->population)
		points_add(&s->members, point_create(s->settings.problem));
	for (size_t k = 0; k < s->members.count; k++)
		cma_sample(&s->cma, &s->sampling, s->members.at[k]->x);
	/* A model that has just ranked a generation has seen every result; weighing them anew helps only a little. */
	if (s->doubts || !s->cma.generation || s->model.terms <= CHEAP_TERMS)
		fit_model(s);
	if (s->model.degree != DEGREE_NONE) {
		inject_minimum(s, s->members.at[0]->x);
		sort_by_model(s, &s->members);
	}
}

static void begin_run(struct cmaes *s, const double *x, double sigma)
{
	cma_free(&s->cma);
	cma_init(&s->cma, s->settings.problem, x, sigma);
	s->running = true;
	s->run_best = NULL;
	s->since_progress = s->doubts = 0;
	begin_generation(s);
}

static void restart(struct cmaes *s)
{
	double x[MAX_VARIABLES];
	bool from_best = s->assisted && ++s->restarts % 2 != 0;

	for (size_t i = 0; i < s->settings.problem->n; i++)
		x[i] = from_best ? s->best->x[i] : 0.1 + 0.8 * random_uniform(&s->sampling);
	s->population = MAX(s->population, MIN(2 * s->population, LARGEST_POPULATION));
	s->recent.count = s->history.count = 0;
	begin_run(s, x, from_best ? 0.06 : FIRST_SIGMA);
}

/* Whether the latest results differ too little to matter: to this run's best, or to its gap from the very best. */
static bool has_levelled(const struct cmaes *s)
{
	size_t count = MIN(s->recent.count, MAX(s->population, 10));
	struct points latest = { s->recent.at + s->recent.count - count, count, 0 };

	if (count < 10 || s->run_best->status != POINT_OK)
		return false;
	double here = s->run_best->f[0], tolerance = 1e-10 * fabs(here) + 0.01 * (here - s->best->f[0]);
	size_t level = 0;

	for (size_t k = 0; k < count; k++)
		level += latest.at[k]->f[0] - here <= tolerance;
	return 2 * level > count && s->cma.generation > 5;
}

static bool has_converged(const struct cmaes *s)
{
	const struct gaussian *g = &s->cma.gaussian;
	double widest = 0;

	for (size_t i = 0; i < g->n; i++)
		if (!s->settings.problem->variables[g->variable[i]].levels)
			widest = fmax(widest, gaussian_deviation(g, i));
	size_t patience = (30 * g->n + 20 * s->population) * (s->settings.problem->noisy ? 3 : 1);

	return (widest > 0 && widest < 1e-14) || g->sigma < 1e-30 || s->since_progress > patience || has_levelled(s);
}

/* Learn from the generation as the model ranks it: the members, and the results that are not among them. */
static void update_by_model(struct cmaes *s)
{
	struct gaussian *g = &s->cma.gaussian;
	struct points pool = { 0 };
	double sigma = g->sigma;

	for (size_t k = 0; k < s->members.count; k++)
		points_add(&pool, point_clone(s->settings.problem, s->members.at[k]));
	for (size_t k = 0; k < s->fresh.count; k++)
		if (s->fresh.at[k]->origin.epoch != s->epoch || !s->fresh.at[k]->origin.maker)
			points_add(&pool, point_clone(s->settings.problem, s->fresh.at[k]));
	for (size_t k = 0; k < pool.count; k++)
		pool.at[k]->status = POINT_OK;
	sort_by_model(s, &pool);
	cma_update(&s->cma, &pool);
	points_destroy(&pool);
	/* As in a trust region: move to a new best point, and narrow the search while the model finds none. */
	for (size_t i = 0; i < g->n && s->run_best->origin.epoch == s->epoch; i++)
		g->mean[i] = s->run_best->x[g->variable[i]];
	if (s->since_progress > s->settings.width + 4 && !s->settings.problem->noisy)
		g->sigma = fmin(g->sigma, 0.95 * sigma);
	s->doubts = 0;
}

/*
 * Bumps and noise average out of a fit to many more points, which then shows where the bottom of the funnel is.
 * If that is within reach, close in on it.
 */
static void follow_trend(struct cmaes *s)
{
	struct gaussian *g = &s->cma.gaussian;
	struct quadratic trend = { s->settings.problem, g, .is_trend = true };
	double x[MAX_VARIABLES];

	fit(s, &trend, &s->history, 2);
	if (trend.degree == DEGREE_FULL) {
		quadratic_minimum(&trend, x);
		bool is_near = gaussian_distance(g, x) < 1.1 * sqrt((double)g->n);

		for (size_t i = 0; i < g->n && is_near; i++)
			g->mean[i] += 0.4 * (x[g->variable[i]] - g->mean[i]);
		g->sigma *= is_near ? 0.88 : 0.97;
	}
	quadratic_free(&trend);
}

static void update_by_results(struct cmaes *s)
{
	bool is_rugged = s->model.degree == DEGREE_FULL && s->model.agreement < 0.7;

	points_sort(&s->fresh, 1);
	cma_update(&s->cma, &s->fresh);
	s->doubts++;
	if (is_rugged && s->history.count > 2 * s->recent.count)
		follow_trend(s);
	/* A larger population sees past the bumps, and it need not wait for a restart. */
	if (is_rugged && !s->settings.population && s->population < 2 * s->method.design)
		s->population += 2;
}

/* Update the distribution, if the results so far are enough to rank this generation. */
static bool end_generation(struct cmaes *s)
{
	if (s->fresh.count >= s->population) {
		update_by_results(s);
		return true;
	}
	if (!s->assisted || s->fresh.count < s->next_check)
		return false;
	s->next_check += (s->next_check + 1) / 2;
	fit_model(s);
	if (s->model.degree == DEGREE_NONE)
		return false;
	/* The model knows nothing of where evaluations fail. */
	if (s->model.agreement < ENOUGH_AGREEMENT || s->since_failure < 5) {
		sort_by_model(s, &(struct points){ s->members.at + s->asked, s->members.count - s->asked, 0 });
		return false;
	}
	update_by_model(s);
	return true;
}

static void record(struct cmaes *s, struct point *p)
{
	size_t memory = s->running ? quadratic_memory(s->settings.problem, &s->cma.gaussian) : SIZE_MAX;

	points_add(&s->fresh, p);
	if (p->status == POINT_OK) {
		points_add_recent(&s->recent, p, MAX(memory, s->population));
		points_add_recent(&s->history, p, 10 * s->recent.count);
	}
	s->since_failure = p->status == POINT_OK ? s->since_failure + 1 : 0;
	s->since_progress++;
	s->fitting_credit += CREDIT_FOR_A_RESULT;
	if (!s->best || point_order(p, s->best, 1) < 0)
		s->best = p;
	if (!s->run_best || point_order(p, s->run_best, 1) < 0) {
		s->run_best = p;
		s->since_progress = 0;
	}
}

static void tell(struct method *method, struct point *p)
{
	struct cmaes *s = (struct cmaes *)method;

	record(s, p);
	if (!s->running) {
		if (s->fresh.count >= method->design && s->best->status == POINT_OK)
			begin_run(s, s->best->x, FIRST_SIGMA);
	} else if (end_generation(s)) {
		if (has_converged(s))
			restart(s);
		else
			begin_generation(s);
	}
}

static bool ask(struct method *method, struct point *p, const struct points *pending)
{
	struct cmaes *s = (struct cmaes *)method;

	(void)pending;
	if (!s->running)
		return false;
	p->origin = (struct origin){ s->asked < s->members.count, s->epoch };
	if (p->origin.maker)
		memcpy(p->x, s->members.at[s->asked++]->x, s->settings.problem->n * sizeof *p->x);
	else
		cma_sample(&s->cma, &s->spare, p->x);
	return true;
}

static void destroy(struct method *method)
{
	struct cmaes *s = (struct cmaes *)method;

	cma_free(&s->cma);
	quadratic_free(&s->model);
	gaussian_free(&s->frame);
	points_destroy(&s->members);
	points_free(&s->fresh);
	points_free(&s->recent);
	points_free(&s->history);
	free(s);
}

struct method *cmaes_create(const struct search_settings *settings)
{
	struct cmaes *s = alloc(1, sizeof *s);
	size_t usual = cma_population(settings->problem->n);

	s->settings = *settings;
	s->fitting_credit = FIRST_CREDIT;
	s->population = settings->population ? settings->population : MAX(usual, settings->width);
	s->method = (struct method){ ask, tell, destroy, .design = usual };
	s->model = (struct quadratic){ .problem = settings->problem, .frame = &s->frame };
	gaussian_init(&s->frame, settings->problem, (double[MAX_VARIABLES]){ 0 }, 1);
	s->sampling = random_stream(settings->seed, settings->stream);
	s->spare = random_stream(settings->seed, settings->stream + 1);
	return &s->method;
}

struct method *assisted_cmaes_create(const struct search_settings *settings)
{
	struct method *method = cmaes_create(settings);

	((struct cmaes *)method)->assisted = true;
	return method;
}
