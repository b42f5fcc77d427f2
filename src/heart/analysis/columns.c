#include "analysis/plan.h"
#include <math.h>
#include <stdlib.h>

/* In additions. */
enum { COLUMN_COST = 7, LOOKUP_COST = 30, DIVISION_COST = 6, FUNCTION_COST = 14 };

/* Where each row is probed: its ends, its middle, and the two points that its line goes through. */
static const double probes[] = { CELL_FIT_LOW, CELL_FIT_HIGH, 0.01, 0.5, 0.99 };

static int own_cost(enum expr_op op)
{
	if (op == EXPR_DIVIDE || op == EXPR_SQRT)
		return DIVISION_COST;
	return op > EXPR_SQRT && op < EXPR_ADD ? FUNCTION_COST : expr_arity(op) > 1;
}

/* The worst miss of a straight line over each row, less what is tolerable there; and each function's mean size. */
static void measure_fit(const struct system *s, const struct program *program, double *misses, double *sizes)
{
	int count = program->root_count;
	double *inputs = alloc_copy(s->defaults, system_input_count(s), sizeof(double));
	double *values = NEW(double, COUNT_OF(probes) * count);

	for (int row = 0; row < CELL_TABLE_ROWS; row++) {
		for (size_t p = 0; p < COUNT_OF(probes); p++) {
			inputs[IN_STATES + s->voltage] = CELL_TABLE_LOW_MV + (row + probes[p]) / CELL_ROWS_PER_MV;
			inputs[IN_MID_VOLTAGE] = inputs[IN_STATES + s->voltage];
			program_run(program, inputs, values + p * count);
		}
		for (int i = 0; i < count; i++) {
			double low = values[i], high = values[count + i];

			sizes[i] += fabs(low) / CELL_TABLE_ROWS;
			for (size_t p = 2; p < COUNT_OF(probes); p++) {
				double line = low + (high - low) * (probes[p] - probes[0]) / (probes[1] - probes[0]);
				double miss = fabs(values[p * count + i] - line) - 0.05 * fmax(fabs(low), fabs(high));

				misses[i] = isnan(miss) ? INFINITY : fmax(misses[i], miss);
			}
		}
	}
	free(inputs);
	free(values);
}

/* For each node, whether it is a function of V without poles, and without jumps inside a row. */
static bool *find_smooth(struct system *s, const int *uses, int node_count)
{
	node_list candidates = { 0 };
	bool *smooth = NEW(bool, node_count);

	for (int node = 0; node < node_count; node++)
		if (uses[node] && is_of_voltage(s, node) && !is_condition(s, node))
			PUSH(&candidates, node);

	struct program program = program_new(s, candidates.items, (int)candidates.count);
	double *misses = NEW(double, candidates.count), *sizes = NEW(double, candidates.count);

	measure_fit(s, &program, misses, sizes);
	for (size_t i = 0; i < candidates.count; i++)
		smooth[candidates.items[i]] = isfinite(sizes[i]) && misses[i] <= 1e-4 * sizes[i];
	program_free(&program);
	free(candidates.items);
	free(misses);
	free(sizes);
	return smooth;
}

/* What each node costs with all that it needs, counted no further than it matters. */
static int *costs_of(struct system *s, int node_count)
{
	int *costs = NEW(int, node_count);

	for (int node = 0; node < node_count; node++) {
		struct expr_node n = node_at(s, node);

		for (int k = 0; k < expr_arity(n.op); k++)
			costs[node] += costs[n.operand[k]];
		costs[node] = is_constant(s, node) ? 0 : (int)fmin(costs[node] + own_cost(n.op), 100);
	}
	return costs;
}

bool choose_columns(struct system *s, const int *roots, int count, node_list columns[2])
{
	int node_count = (int)s->graph.nodes.count, saving = -LOOKUP_COST;
	int *uses = expr_count_uses(&s->graph, roots, count), *costs = costs_of(s, node_count);
	bool *smooth = find_smooth(s, uses, node_count), *needed = NEW(bool, node_count);

	for (int i = 0; i < count; i++)
		needed[roots[i]] = true;
	for (int node = node_count - 1; node >= 0; node--) {
		struct expr_node n = node_at(s, node);
		bool is_column = needed[node] && smooth[node] && costs[node] > COLUMN_COST;

		if (is_column)
			PUSH(&columns[(dependence(s, node) & ON_MID_VOLTAGE) != 0], node);
		if (uses[node] && !is_constant(s, node) && (is_column || !needed[node]))
			saving += own_cost(n.op) - is_column * COLUMN_COST;
		for (int k = 0; k < expr_arity(n.op) && needed[node] && !is_column; k++)
			needed[n.operand[k]] = true;
	}
	free(uses);
	free(costs);
	free(smooth);
	free(needed);
	return saving > 0;
}
