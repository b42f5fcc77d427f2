#include "analysis/trial.h"
#include "analysis/methods.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define END_MS 1000.0
#define STIMULUS_MS 10.0
#define LONGEST_STEP_MS 4.0
#define SHORTEST_STEP_MS 1e-3
#define TOLERANCE 3e-3

enum { MOST_ATTEMPTS = 4000 };

struct integrator {
	const struct system *s;
	struct program increments;
	double *now, *whole, *halves, *change;
};

bool is_in_millivolts(const struct system *s)
{
	return fabs(s->defaults[IN_STATES + s->voltage]) > 5;
}

static void advance(const struct integrator *it, const double *from, double dt_ms, double *to)
{
	memmove(to, from, system_input_count(it->s) * sizeof *to);
	to[IN_DT] = dt_ms;
	program_run(&it->increments, to, it->change);
	for (int i = 0; i < it->s->state_count; i++)
		to[IN_STATES + i] += it->change[i];
	to[IN_TIME] += dt_ms;
}

/* One step against two halves, in units of the tolerance; infinite if either fails. */
static double attempt(const struct integrator *it, double dt_ms, double voltage_span)
{
	double worst = 0;

	advance(it, it->now, dt_ms, it->whole);
	advance(it, it->now, dt_ms / 2, it->halves);
	advance(it, it->halves, dt_ms / 2, it->halves);
	for (int i = IN_STATES; i < IN_STATES + it->s->state_count; i++) {
		double size = i == IN_STATES + it->s->voltage ? voltage_span / 4
							      : fabs(it->halves[i]) + fabs(it->s->defaults[i]) + 1e-4;
		double error = fabs(it->whole[i] - it->halves[i]) / (TOLERANCE * size);

		worst = isnan(error) ? INFINITY : fmax(worst, error);
	}
	return worst;
}

static void keep(struct trial *trial, double *inputs, double dt_ms)
{
	inputs[IN_DT] = dt_ms;
	for (int i = 0; i < trial->width; i++)
		PUSH(&trial->inputs, inputs[i]);
	trial->row_count++;
	trial->duration_ms += dt_ms;
}

/* The stimulus lasts until V has risen by most of an action potential, or for 3 ms. */
static void integrate(const struct integrator *it, struct trial *trial)
{
	const struct system *s = it->s;
	double span = is_in_millivolts(s) ? 100 : 1, dt_ms = 0.01;
	double fired = s->defaults[IN_STATES + s->voltage] + 0.6 * span;

	for (int attempts = 0; attempts < MOST_ATTEMPTS && it->now[IN_TIME] < END_MS; attempts++) {
		double since_ms = it->now[IN_TIME] - STIMULUS_MS;
		bool on = since_ms >= 0 && since_ms < 3 && it->now[IN_STATES + s->voltage] < fired;

		it->now[IN_STIMULUS] = on ? 0.4 * span * s->mv_per_unit : 0;
		dt_ms = fmin(dt_ms, on ? 0.1 : since_ms < 0 ? 0.5 : LONGEST_STEP_MS);

		double error = attempt(it, dt_ms, span);

		if (error <= 1 || dt_ms <= SHORTEST_STEP_MS) {
			keep(trial, it->now, dt_ms);
			if (isinf(error))
				return;
			memcpy(it->now, it->halves, trial->width * sizeof *it->now);
		}
		dt_ms = fmax(SHORTEST_STEP_MS, dt_ms * fmin(2, fmax(0.2, 0.8 / sqrt(error))));
	}
}

struct trial trial_run(struct system *s, const int *jacobian)
{
	struct trial trial = { .width = system_input_count(s) };
	int n = s->state_count, *increments = NEW(int, n), *members = NEW(int, n);

	for (int i = 0; i < n; i++)
		members[i] = i;
	implicit_increments(s, jacobian, members, n, increments);

	struct integrator it = {
		.s = s,
		.increments = program_new(s, increments, n),
		.now = alloc_copy(s->defaults, trial.width, sizeof(double)),
		.whole = NEW(double, trial.width),
		.halves = NEW(double, trial.width),
		.change = NEW(double, n),
	};

	integrate(&it, &trial);
	program_free(&it.increments);
	free(it.now);
	free(it.whole);
	free(it.halves);
	free(it.change);
	free(increments);
	free(members);
	return trial;
}
