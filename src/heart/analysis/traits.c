#include "analysis/stiffness.h"
#include <math.h>
#include <stdlib.h>

/* At 0.01 ms, a float gate with a longer time constant stalls 0.03% short of its level. */
#define SLOW_PER_MS (1.0 / 100)

/* Whether level - y is a factor. */
static bool is_relaxation(struct system *s, int rate, int y, int depth)
{
	struct expr_node n = node_at(s, rate);

	if (n.op == EXPR_SUBTRACT)
		return n.operand[0] == y || n.operand[1] == y;
	if (depth == 0 || (n.op != EXPR_MULTIPLY && n.op != EXPR_DIVIDE && n.op != EXPR_NEGATE))
		return false;
	return is_relaxation(s, n.operand[0], y, depth - 1) ||
	       (n.op == EXPR_MULTIPLY && is_relaxation(s, n.operand[1], y, depth - 1));
}

/* Whether it is written as (level - y) / tau, perhaps times a number for the unit of time. */
static bool has_time_constant(struct system *s, int rate, int y)
{
	struct expr_node n = node_at(s, rate);

	for (int k = 0; k < 2 && n.op == EXPR_MULTIPLY; k++)
		if (node_at(s, n.operand[k]).op == EXPR_NUMBER)
			return has_time_constant(s, n.operand[!k], y);
	return n.op == EXPR_DIVIDE && is_relaxation(s, n.operand[0], y, 1);
}

static bool switches_on(struct system *s, int rate, const bool *depends)
{
	int *uses = expr_count_uses(&s->graph, &rate, 1);
	bool switches = false;

	for (int i = 0; i <= rate; i++)
		switches |= uses[i] && depends[i] && (is_condition(s, i) || node_at(s, i).op == EXPR_FLOOR);
	free(uses);
	return switches;
}

static void read_equation(struct system *s, struct traits *traits, int i, int diagonal)
{
	int y = state(s, i), zero = number(s, 0), source = s->rates[i];
	bool *depends = dependents_of(s, y);

	traits->linear = i != s->voltage && !depends[diagonal] && !switches_on(s, s->rates[i], depends);
	free(depends);
	substitute(s, &source, 1, &y, &zero, 1);

	bool voltage_gated = !((dependence(s, source) | dependence(s, diagonal)) & ON_OTHER);

	traits->relaxation = is_relaxation(s, s->rates[i], y, 3);
	traits->gate = traits->linear && diagonal != zero && (voltage_gated || has_time_constant(s, s->rates[i], y));
}

static void measure_row(const struct system *s, struct analysis *a, const double *inputs, const double *values,
			struct share *shares)
{
	int n = s->state_count;
	double weight = inputs[IN_DT] / a->trial.duration_ms;

	for (int i = 0; i < n; i++) {
		struct traits *traits = &a->states[i];

		traits->fastest_per_ms = fmax(traits->fastest_per_ms, -values[i * n + i]);
		traits->mean_per_ms -= weight * values[i * n + i];
		traits->speed += weight * fabs(values[n * n + i]);
		for (int j = 0; j < n; j++) {
			double share = values[i * n + j] * values[j * n + i] / (values[i * n + i] * values[j * n + j]);

			traits->sensitivity += weight * fabs(values[i * n + j] * inputs[IN_STATES + j]);
			shares[i * n + j].mean += isfinite(share) ? weight * share : 0;
			shares[i * n + j].peak = fmax(shares[i * n + j].peak, share);
		}
	}
}

static struct share *measure(struct system *s, struct analysis *a)
{
	int n = s->state_count, *roots = NEW(int, n *n + n);
	double *values = NEW(double, n *n + n);
	struct share *shares = NEW(struct share, n * n);

	for (int i = 0; i < n * n + n; i++)
		roots[i] = i < n * n ? a->jacobian[i] : s->rates[i - n * n];

	struct program program = program_new(s, roots, n * n + n);

	for (int row = 0; row < a->trial.row_count; row++) {
		const double *inputs = trial_row(&a->trial, row);

		program_run(&program, inputs, values);
		measure_row(s, a, inputs, values, shares);
	}
	for (int i = 0; i < n; i++)
		a->states[i].slow = i == s->voltage ? is_in_millivolts(s)
						    : !(a->states[i].gate && a->states[i].mean_per_ms > SLOW_PER_MS);
	program_free(&program);
	free(roots);
	free(values);
	return shares;
}

struct analysis analyse(struct system *s)
{
	int n = s->state_count, *column = NEW(int, n);
	struct analysis a = { .jacobian = NEW(int, n *n), .states = NEW(struct traits, n) };

	for (int j = 0; j < n; j++) {
		for (int i = 0; i < n; i++)
			column[i] = s->rates[i];
		differentiate(s, column, n, state(s, j));
		for (int i = 0; i < n; i++)
			a.jacobian[i * n + j] = column[i];
		read_equation(s, &a.states[j], j, column[j]);
	}
	a.trial = trial_run(s, a.jacobian);

	struct share *shares = measure(s, &a);

	find_stiff_groups(s, &a, shares);
	free(shares);
	free(column);
	return a;
}

void analysis_free(struct analysis *a)
{
	free(a->jacobian);
	free(a->states);
	free(a->trial.inputs.items);
}
