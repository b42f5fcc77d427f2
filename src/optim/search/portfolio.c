/*
 * The default for several objectives or for constraints.  Each point comes from one of a few makers, some guided
 * by the surrogate and some blind to it, and a maker's share follows what its recent points added to the front.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "model/chance.h"
#include "problem/pareto.h"
#include "search/method.h"
#include "search/surrogate.h"

enum maker { BY_OTHERS, BY_MODEL_SEARCH, BY_SCREENING, BY_CROSSOVER, BY_DIFFERENCE, BY_MUTATION, BY_LEAP, MAKERS };

enum { ELITE = 150, RECENT = 50, BROOD = 45, FAILURES = 100 };
_Static_assert(ELITE + RECENT <= RBF_MOST_POINTS, "the surrogate is fitted to both");

struct portfolio {
	struct method method;
	const struct problem *problem;
	struct random random;
	struct breeder breeder;
	struct surrogate surrogate;

	struct points elite; /* by front and crowding */
	struct points front; /* the head of the elite */
	struct points recent, failures, brood;
	double scale[MAX_OBJECTIVES];
	size_t results, fitted_at, guided; /* guided: points chosen by the present fit */
	bool evolved;

	double reward[MAKERS], trials[MAKERS]; /* fading sums */
};

/* The points to breed from: few at first, for speed, and all the front once that is larger. */
static struct points parents_of(const struct portfolio *s)
{
	size_t wanted = MAX(s->front.count, MIN(10 + s->results / 100, ELITE));

	return (struct points){ s->elite.at, MIN(wanted, s->elite.count), 0 };
}

static void breed(struct portfolio *s, enum maker maker, double *x)
{
	const struct breeder *b = &s->breeder;
	struct points parents = parents_of(s);
	const double *base = tournament(b, &parents)->x, *mate = tournament(b, &parents)->x;

	memcpy(x, base, s->problem->n * sizeof *x);
	if (maker == BY_CROSSOVER) {
		cross_binary(b, base, mate, x, NULL);
		mutate_polynomial(b, x);
	} else if (maker == BY_DIFFERENCE) {
		const double *other = s->elite.at[random_below(&s->random, MIN(s->elite.count, 2 * parents.count))]->x;

		cross_differential(b, base, mate, other, 0.5, chance(&s->random, 0.5) ? 0.9 : 0.1, x);
	} else if (maker == BY_LEAP) {
		leap(b, &parents, x);
	} else {
		mutate_one(b, x);
	}
}

/* A fit costs as much as hundreds of predictions, so it serves several points. */
static void refresh_surrogate(struct portfolio *s)
{
	struct points *training = &s->surrogate.training;
	size_t uses = s->results < 100 ? 4 : 8 + MIN(s->results * s->problem->n / 10000, 500);

	if (s->fitted_at && s->guided < uses && s->results < 2 * s->fitted_at)
		return;
	training->count = 0;
	for (size_t k = 0; k < s->recent.count; k++)
		points_add(training, s->recent.at[k]);
	for (size_t k = 0; k < s->elite.count; k++)
		if (!points_contain(&s->recent, s->elite.at[k]))
			points_add(training, s->elite.at[k]);
	surrogate_fit(&s->surrogate);
	s->fitted_at = s->results;
	s->guided = 0;
	s->evolved = false;
}

static const struct point *guided_point(struct portfolio *s, enum maker maker, const struct points *pending)
{
	const struct standing standing = { &s->front, pending, &s->failures, s->scale };

	refresh_surrogate(s);
	s->guided++;
	if (!s->surrogate.fitted)
		return NULL;
	if (maker == BY_MODEL_SEARCH) {
		if (!s->evolved)
			surrogate_evolve(&s->surrogate, &s->elite);
		s->evolved = true;
		struct point *chosen = surrogate_choose(&s->surrogate, &s->surrogate.candidates, &standing);

		if (chosen)
			chosen->status = POINT_PENDING;
		return chosen;
	}
	for (size_t k = 0; k < s->brood.count; k++) {
		breed(s, BY_CROSSOVER + k % (MAKERS - BY_CROSSOVER), s->brood.at[k]->x);
		surrogate_predict(&s->surrogate, s->brood.at[k]);
	}
	return surrogate_choose(&s->surrogate, &s->brood, &standing);
}

/*
 * Merit decides about half of the shares, and the rest is fixed.  That goes to the models at first, and later to
 * mutation, whose rare escapes from a local front no record of recent gains would show.
 */
static enum maker choose_maker(struct portfolio *s)
{
	static const struct {
		double early, late;
	} fixed[MAKERS] = {
		[BY_MODEL_SEARCH] = { 0.4, 0.05 }, [BY_SCREENING] = { 0.2, 0.05 }, [BY_CROSSOVER] = { 0.04, 0.15 },
		[BY_DIFFERENCE] = { 0.02, 0.05 },  [BY_MUTATION] = { 0.05, 0.9 },  [BY_LEAP] = { 0.1, 0.05 },
	};
	double share[MAKERS] = { 0 }, total = 1e-300;
	double age = pow((double)s->results / 2500, 2), lateness = age / (1 + age);

	for (int m = BY_MODEL_SEARCH; m < MAKERS; m++)
		total += share[m] = pow(s->reward[m] / (s->trials[m] + 1), 2);
	for (int m = BY_MODEL_SEARCH; m < MAKERS; m++)
		share[m] = share[m] / total + (1 - lateness) * fixed[m].early + lateness * fixed[m].late;
	return pick_weighted(&s->random, share, MAKERS);
}

static bool ask(struct method *method, struct point *p, const struct points *pending)
{
	struct portfolio *s = (struct portfolio *)method;

	if (s->elite.count < MIN(method->design, ELITE) / 2)
		return false;
	enum maker maker = choose_maker(s);
	const struct point *guided = maker <= BY_SCREENING ? guided_point(s, maker, pending) : NULL;

	if (guided)
		memcpy(p->x, guided->x, s->problem->n * sizeof *p->x);
	else
		breed(s, maker, p->x);
	p->origin.maker = maker;
	return true;
}

static double reward_for(const struct portfolio *s, const struct point *p)
{
	if (p->status != POINT_OK || !s->front.count)
		return 0;
	const struct point *leader = s->front.at[0];

	if (!point_feasible(leader))
		return fmax(0, 1 - p->violation / leader->violation);
	if (!point_feasible(p))
		return 0;
	return sqrt(clamp_unit(front_gain(&s->front, p->f, s->scale, s->problem->objectives)));
}

static void credit(struct portfolio *s, const struct point *p)
{
	double fade = 1 - 1 / (50 + (double)s->results / 20);

	for (int m = 0; m < MAKERS; m++) {
		s->reward[m] *= fade;
		s->trials[m] *= fade;
	}
	s->reward[p->origin.maker] += reward_for(s, p);
	s->trials[p->origin.maker] += 1;
}

static void admit(struct portfolio *s, struct point *p)
{
	size_t objectives = s->problem->objectives;
	double least[MAX_OBJECTIVES];

	points_add(&s->elite, p);
	size_t first_front = pareto_sort(&s->elite, objectives);

	s->elite.count = MIN(s->elite.count, ELITE);
	s->front = (struct points){ s->elite.at, MIN(first_front, ELITE), 0 };
	struct points parents = parents_of(s);

	points_extent(&parents, objectives, least, s->scale);
	for (size_t j = 0; j < objectives; j++)
		s->scale[j] = s->scale[j] > least[j] ? s->scale[j] - least[j] : 1;
}

static void tell(struct method *method, struct point *p)
{
	struct portfolio *s = (struct portfolio *)method;

	credit(s, p);
	if (p->status != POINT_OK) {
		points_add_recent(&s->failures, p, FAILURES);
		return;
	}
	if (p->origin.maker == BY_MODEL_SEARCH)
		surrogate_check(&s->surrogate, p);
	s->results++;
	points_add_recent(&s->recent, p, RECENT);
	admit(s, p);
}

static void destroy(struct method *method)
{
	struct portfolio *s = (struct portfolio *)method;

	surrogate_free(&s->surrogate);
	points_free(&s->elite);
	points_free(&s->recent);
	points_free(&s->failures);
	points_destroy(&s->brood);
	free(s);
}

struct method *portfolio_create(const struct search_settings *settings)
{
	struct portfolio *s = alloc(1, sizeof *s);
	size_t design = settings->population ? settings->population : MAX(20, 2 * settings->problem->n + 2);

	s->method = (struct method){ ask, tell, destroy, .design = design };
	s->problem = settings->problem;
	s->random = random_stream(settings->seed, settings->stream);
	s->breeder = (struct breeder){ s->problem, &s->random, CLAMPED };
	surrogate_init(&s->surrogate, &s->breeder);
	while (s->brood.count < BROOD)
		points_add(&s->brood, point_create(s->problem));
	return &s->method;
}
