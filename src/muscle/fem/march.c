#include "fem/march.h"
#include "base/progress.h"
#include <string.h>

enum { MAX_HALVINGS = 10, TICKS_PER_STEP = 1 << MAX_HALVINGS };

void march_open(struct march *m, struct body *body)
{
	*m = (struct march){ .body = body, .loading = loading_create(body->problem) };
	newton_open(&m->newton, body);
	m->past = NEW(double, MARCH_MEMORY * body->size);
	m->guess = NEW(double, body->size);
	for (int i = 0; i < MARCH_MEMORY; i++)
		m->clock.past_s[i] = -i * body->problem->timeline.dt_s;
}

/* Within a step, moves and loads change linearly, from 0 in the first; all else has its value of the step's end. */
static double set_loading(struct march *m, int tick)
{
	const struct problem *problem = m->body->problem;
	double from_s = timeline_at_s(problem->timeline, m->clock.step),
	       to_s = timeline_at_s(problem->timeline, m->clock.step + 1);
	double left = 1 - (double)tick / TICKS_PER_STEP, t_s = to_s - left * (to_s - from_s);

	m->loading.dt_s = t_s - m->clock.past_s[0];
	for (size_t i = 0; i < problem->materials.list.count; i++)
		m->loading.activation[i] = curve_at(&problem->materials.list.items[i].activation, to_s);
	for (size_t i = 0; i < problem->supports.list.count; i++) {
		const struct support *s = problem->supports.list.items + i;

		if (s->kind == SUPPORT_FIX)
			continue;
		double from = m->clock.step ? curve_at(&s->value, from_s) : 0, to = curve_at(&s->value, to_s);

		m->loading.support[i] = s->kind == SUPPORT_SPRING ? to : to - left * (to - from);
	}
	return t_s;
}

/* The polynomial through the last order + 1 solutions, at t_s. */
static void extrapolate(const struct march *m, int order, double t_s, double *to)
{
	const double *past_s = m->clock.past_s;
	size_t size = m->body->size;

	memcpy(to, m->past, size * sizeof *to);
	for (int k = 1; k <= order; k++) {
		double weight = 1;

		for (int other = 0; other <= order; other++)
			weight *= other == k ? 1 : (t_s - past_s[other]) / (past_s[k] - past_s[other]);
#pragma omp simd
		for (size_t i = 0; i < size; i++)
			to[i] += weight * (m->past[k * size + i] - m->past[i]);
	}
}

/* A smooth motion is best foreseen by a high order, and the step after a jerk by a low one. */
static int best_order(const struct march *m, double t_s, double *scratch)
{
	double least = INFINITY;
	int best = 0;

	for (int order = 0; order < MARCH_MEMORY; order++) {
		double miss = 0;

		extrapolate(m, order, t_s, scratch);
		for (size_t i = 0; i < m->body->size; i++)
			miss += (scratch[i] - m->guess[i]) * (scratch[i] - m->guess[i]);
		if (miss < 0.5 * least) {
			least = miss;
			best = order;
		}
	}
	return best;
}

static void remember(struct march *m, double t_s)
{
	size_t size = m->body->size;

	m->clock.order = best_order(m, t_s, m->newton.direction);
	memmove(m->past + size, m->past, (MARCH_MEMORY - 1) * size * sizeof *m->past);
	memcpy(m->past, m->guess, size * sizeof *m->past);
	memmove(m->clock.past_s + 1, m->clock.past_s, (MARCH_MEMORY - 1) * sizeof(double));
	m->clock.past_s[0] = t_s;
}

/* Returns 1, 0 if no equilibrium was found, or -1. */
static int try_to_reach(struct march *m, int tick, struct error *e)
{
	double t_s = set_loading(m, tick);

	extrapolate(m, m->clock.order, t_s, m->guess);
	body_move_ends(m->body, m->guess, &m->loading);
	int status = newton_solve(&m->newton, m->guess, &m->loading, e);

	if (status <= 0) {
		m->clock.order = 0;
		return status;
	}
	stats_phase("commit");
	remember(m, t_s);
	return part_commit(&m->body->part, e) ? -1 : 1;
}

static int no_equilibrium(const struct march *m, struct error *e)
{
	const struct balance *b = &m->newton.balance;
	long long id = m->body->problem->mesh.element_ids[b->element];

	if (b->flaw == FLAW_INVERTED)
		error_set(e, "element %lld turns inside out", id);
	else if (b->flaw == FLAW_TORN)
		error_set(e, "the fibres of element %lld are pulled out without limit", id);
	else
		error_set(e, "element %lld is the most strained, with a fibre stretch of %.4g", id, b->element_stretch);
	return error_prefix(e, "no equilibrium after t = %.6g s", m->clock.past_s[0]);
}

int march_step(struct march *m, struct error *e)
{
	m->newton.iterations = 0;
	for (int tick = 0, stride = TICKS_PER_STEP; tick < TICKS_PER_STEP;) {
		int status = try_to_reach(m, tick + stride, e);

		if (status < 0)
			return -1;
		if (!status && stride == 1)
			return no_equilibrium(m, e);
		tick += status * stride;
		if (!status)
			stride /= 2;
		else if (tick % (2 * stride) == 0)
			stride *= 2;
	}
	m->clock.step++;
	return 0;
}
