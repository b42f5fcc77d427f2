#include "analysis/plan.h"

#include "algebra/lower.h"
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Float may disturb a rate by this share of its mean size, or as much as this many roundings of the states would. */
#define HARMLESS_SHARE 1e-3
#define HARMLESS_ROUNDINGS 30

/* The increments as a kernel in float would work them out, and which of that program's nodes it rounds. */
static struct program float_program(struct system *s, const int *increments, bool **rounded)
{
	int *roots = alloc_copy(increments, s->state_count, sizeof *roots);

	cap_exponentials(s, roots, s->state_count, CELL_EXP_CEILING_FLOAT);

	struct program program = program_new(s, roots, s->state_count);
	int *uses = expr_count_uses(&s->graph, roots, s->state_count);

	*rounded = NEW(bool, program.graph.nodes.count);
	for (size_t node = 0, copy = 0; copy < program.graph.nodes.count; node++)
		if (uses[node])
			(*rounded)[copy++] = !is_constant(s, (int)node);
	free(roots);
	free(uses);
	return program;
}

/* The mean rounding error of each increment over the trial, as a rate. */
static void measure_rounding(struct system *s, const struct trial *trial, const int *increments, double *errors)
{
	bool *rounded;
	struct program in_double = program_new(s, increments, s->state_count),
		       in_float = float_program(s, increments, &rounded);
	double *inputs = NEW(double, trial->width), *exact = NEW(double, s->state_count);

	for (int row = 0; row < trial->row_count; row++) {
		double weight = trial_row(trial, row)[IN_DT] / trial->duration_ms;

		for (int i = 0; i < trial->width; i++)
			inputs[i] = i < IN_STATES + s->state_count ? (float)trial_row(trial, row)[i] : s->defaults[i];
		inputs[IN_DT] = s->defaults[IN_DT];
		inputs[IN_MID_VOLTAGE] = inputs[IN_STATES + s->voltage];
		program_run(&in_double, inputs, exact);
		expr_evaluate_rounding(&in_float.graph, inputs, rounded, in_float.values);
		for (int i = 0; i < s->state_count; i++)
			errors[i] += weight * fabs(in_float.values[in_float.roots[i]] - exact[i]) / inputs[IN_DT];
	}
	program_free(&in_double);
	program_free(&in_float);
	free(inputs);
	free(exact);
	free(rounded);
}

/* Some models cancel large terms, as in the cubic for buffered calcium, or leave a float's range. */
static bool needs_double(struct system *s, const struct analysis *a, const int *increments)
{
	double *errors = NEW(double, s->state_count);
	bool harmful = false;

	measure_rounding(s, &a->trial, increments, errors);
	for (int i = 0; i < s->state_count; i++)
		harmful |= !(errors[i] <= HARMLESS_SHARE * a->states[i].speed +
						  HARMLESS_ROUNDINGS * FLT_EPSILON * a->states[i].sensitivity +
						  FLT_MIN / FLT_EPSILON);
	free(errors);
	return harmful;
}

struct plan plan_new(struct system *s, const struct analysis *a, enum method method)
{
	int count = s->state_count + 1;
	struct plan plan = { .method = method, .increments = NEW(int, count) };

	method_increments(s, a, method, plan.increments);

	int *tabulated = alloc_copy(plan.increments, count, sizeof(int));

	regroup(s, tabulated, count, true);
	if (is_in_millivolts(s) && choose_columns(s, tabulated, count, plan.columns)) {
		memcpy(plan.increments, tabulated, count * sizeof(int));
	} else {
		plan.columns[0].count = plan.columns[1].count = 0;
		regroup(s, plan.increments, count, false);
	}
	plan.needs_double = needs_double(s, a, plan.increments);
	free(tabulated);
	return plan;
}

void plan_free(struct plan *plan)
{
	free(plan->increments);
	free(plan->columns[0].items);
	free(plan->columns[1].items);
}
