#include "analysis/methods.h"
#include "analysis/stiffness.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const method_names[METHOD_COUNT] = { "block", "fe", "rl", "grl1", "grl2", "grl2m" };

int method_find(const char *name, struct error *e)
{
	for (int method = 0; method < METHOD_COUNT; method++)
		if (!name || !strcmp(name, method_names[method]))
			return method;
	return error_set(e, "unknown method \"%s\": choose from block, fe, rl, grl1, grl2 and grl2m", name);
}

void implicit_increments(struct system *s, const int *jacobian, const int *members, int count, int *increments)
{
	int *matrix = NEW(int, count *count), *b = NEW(int, count);
	int per_dt = divide(s, number(s, 1), input(s, IN_DT)), zero = number(s, 0);

	for (int i = 0; i < count; i++) {
		b[i] = s->rates[members[i]];
		for (int j = 0; j < count; j++) {
			int slope = jacobian[members[i] * s->state_count + members[j]];

			/* Growth stays explicit: taken implicitly, it could make the matrix singular. */
			if (i == j && !is_constant(s, derivative(s, slope, state(s, members[i]))))
				slope = choose(s, less(s, slope, zero), slope, zero);
			matrix[i * count + j] = subtract(s, i == j ? per_dt : zero, slope);
		}
	}
	solve(s, matrix, b, count);
	for (int i = 0; i < count; i++)
		increments[members[i]] = b[i];
	free(matrix);
	free(b);
}

static int diagonal_of(const struct system *s, const struct analysis *a, int i)
{
	return a->jacobian[i * s->state_count + i];
}

/* (exp(b dt) - 1) / b, where b is df/dy. */
static int effective_step(struct system *s, int diagonal, int dt)
{
	return multiply(s, dt, function(s, EXPR_EXPREL, multiply(s, diagonal, dt)));
}

/* Rush and Larsen 1978, for any state as in Sundnes et al. 2009. */
static int exponential_increment(struct system *s, const struct analysis *a, int i, int dt)
{
	int diagonal = diagonal_of(s, a, i), step = effective_step(s, diagonal, dt);
	int y = state(s, i), zero = number(s, 0), source = s->rates[i];

	if (!a->states[i].gate || a->states[i].relaxation)
		return multiply(s, s->rates[i], step);

	/* In this form any gate needs just two functions of V. */
	substitute(s, &source, 1, &y, &zero, 1);
	return add(s, multiply(s, source, step), multiply(s, multiply(s, diagonal, step), y));
}

static void one_stage(struct system *s, const struct analysis *a, enum method method, int *increments)
{
	int dt = input(s, IN_DT);
	node_list members = { 0 };

	for (int i = 0; i < s->state_count; i++) {
		bool exponential = method == METHOD_GRL1 || (method != METHOD_FE && a->states[i].gate);

		increments[i] = exponential ? exponential_increment(s, a, i, dt) : multiply(s, s->rates[i], dt);
	}
	for (int group = 0; group <= s->state_count && method == METHOD_BLOCK; group++) {
		members.count = 0;
		for (int i = 0; i < s->state_count; i++)
			if (a->states[i].implicit && a->states[i].group == group)
				PUSH(&members, i);
		implicit_increments(s, a->jacobian, members.items, (int)members.count, increments);
	}
	free(members.items);
}

/* The states and the time now, and after half a step. */
struct midpoint {
	int *old, *new, count;
};

/* Sundnes et al. 2009: the second stage sees every state at the midpoint but the one that it advances. */
static int grl2_increment(struct system *s, const struct analysis *a, int i, const struct midpoint *mid)
{
	int increment = exponential_increment(s, a, i, input(s, IN_DT)), own = mid->new[i];

	mid->new[i] = mid->old[i];
	substitute(s, &increment, 1, mid->old, mid->new, mid->count);
	mid->new[i] = own;
	return increment;
}

/* That state is put back to first order only, so that all states share one evaluation at the midpoint. */
static int grl2m_increment(struct system *s, const struct analysis *a, int i, const struct midpoint *mid,
			   int half_change)
{
	int diagonal = diagonal_of(s, a, i);
	int parts[] = { s->rates[i], diagonal, effective_step(s, diagonal, input(s, IN_DT)) };

	substitute(s, parts, COUNT_OF(parts), mid->old, mid->new, mid->count);
	return multiply(s, subtract(s, parts[0], multiply(s, parts[1], half_change)), parts[2]);
}

static void two_stages(struct system *s, const struct analysis *a, enum method method, int *increments)
{
	int n = s->state_count, half_dt = multiply(s, input(s, IN_DT), number(s, 0.5));
	struct midpoint mid = { NEW(int, n + 1), NEW(int, n + 1), n + 1 };

	for (int i = 0; i <= n; i++) {
		increments[i] = i < n ? exponential_increment(s, a, i, half_dt) : half_dt;
		mid.old[i] = i < n ? state(s, i) : input(s, IN_TIME);
		mid.new[i] = add(s, mid.old[i], increments[i]);
	}
	increments[n] = mid.new[s->voltage];
	mid.new[s->voltage] = input(s, IN_MID_VOLTAGE);
	for (int i = 0; i < n; i++)
		increments[i] = method == METHOD_GRL2 || a->states[i].gate
					? grl2_increment(s, a, i, &mid)
					: grl2m_increment(s, a, i, &mid, increments[i]);
	free(mid.old);
	free(mid.new);
}

void method_increments(struct system *s, const struct analysis *a, enum method method, int *increments)
{
	increments[s->state_count] = state(s, s->voltage);
	(method == METHOD_GRL2 || method == METHOD_GRL2M ? two_stages : one_stage)(s, a, method, increments);
}

double method_stable_dt_ms(const struct system *s, const struct analysis *a, enum method method)
{
	double fastest_per_ms = 0;

	for (int i = 0; i < s->state_count && method <= METHOD_RL; i++)
		if ((method == METHOD_FE || !a->states[i].gate) && (method != METHOD_BLOCK || !a->states[i].implicit))
			fastest_per_ms = fmax(fastest_per_ms, stiffness_per_ms(s, a, i));
	return 2 / fastest_per_ms;
}
