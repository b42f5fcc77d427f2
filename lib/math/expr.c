#include "math/expr.h"
#include <math.h>
#include <stdlib.h>

void expr_free(struct expr_graph *graph)
{
	free(graph->nodes.items);
	map_free(&graph->known);
	*graph = (struct expr_graph){ 0 };
}

int expr_arity(enum expr_op op)
{
	return op == EXPR_IF ? 3 : op >= EXPR_ADD ? 2 : op >= EXPR_NEGATE ? 1 : 0;
}

static double exprel(double x)
{
	return x == 0 ? 1 : expm1(x) / x;
}

static inline double operate(enum expr_op op, double a, double b, double c)
{
	static double (*const functions[])(double) = {
		[EXPR_ABS] = fabs,  [EXPR_FLOOR] = floor, [EXPR_SQRT] = sqrt, [EXPR_EXP] = exp, [EXPR_EXPREL] = exprel,
		[EXPR_LOG] = log,   [EXPR_SIN] = sin,     [EXPR_COS] = cos,   [EXPR_TAN] = tan, [EXPR_ASIN] = asin,
		[EXPR_ACOS] = acos, [EXPR_ATAN] = atan,   [EXPR_TANH] = tanh,
	};

	// clang-format off
	switch (op) {
	case EXPR_NEGATE:   return -a;
	case EXPR_NOT:      return a == 0;
	case EXPR_ADD:      return a + b;
	case EXPR_SUBTRACT: return a - b;
	case EXPR_MULTIPLY: return a * b;
	case EXPR_DIVIDE:   return a / b;
	case EXPR_POWER:    return pow(a, b);
	case EXPR_LESS:     return a < b;
	case EXPR_AT_MOST:  return a <= b;
	case EXPR_EQUAL:    return a == b;
	case EXPR_AND:      return a != 0 && b != 0;
	case EXPR_OR:       return a != 0 || b != 0;
	case EXPR_IF:       return a != 0 ? b : c;
	default:            return functions[op](a);
	}
	// clang-format on
}

static int share(struct expr_graph *graph, struct expr_node node)
{
	size_t number = map_add(&graph->known, &node, sizeof node);

	if (number == graph->nodes.count)
		PUSH(&graph->nodes, node);
	return (int)number;
}

int expr_number(struct expr_graph *graph, double value)
{
	return share(graph, (struct expr_node){ .op = EXPR_NUMBER, .number = value });
}

int expr_input(struct expr_graph *graph, int index)
{
	return share(graph, (struct expr_node){ .op = EXPR_INPUT, .operand = { index } });
}

int expr_make(struct expr_graph *graph, enum expr_op op, const int *operands)
{
	const struct expr_node *nodes = graph->nodes.items;
	struct expr_node node = { .op = op };
	double values[3] = { 0 };
	int arity = expr_arity(op), numbers = 0;

	for (int i = 0; i < arity; i++) {
		node.operand[i] = operands[i];
		values[i] = nodes[operands[i]].number;
		numbers += nodes[operands[i]].op == EXPR_NUMBER;
	}
	if (op == EXPR_IF && nodes[node.operand[0]].op == EXPR_NUMBER)
		return node.operand[values[0] != 0 ? 1 : 2];
	if (numbers == arity)
		return expr_number(graph, operate(op, values[0], values[1], values[2]));
	if ((op == EXPR_ADD || op == EXPR_MULTIPLY) && node.operand[0] > node.operand[1]) {
		node.operand[0] = operands[1];
		node.operand[1] = operands[0];
	}
	return share(graph, node);
}

int expr_unary(struct expr_graph *graph, enum expr_op op, int a)
{
	return expr_make(graph, op, (int[3]){ a });
}

int expr_binary(struct expr_graph *graph, enum expr_op op, int a, int b)
{
	return expr_make(graph, op, (int[3]){ a, b });
}

int expr_if(struct expr_graph *graph, int condition, int then, int otherwise)
{
	return expr_make(graph, EXPR_IF, (int[3]){ condition, then, otherwise });
}

void expr_evaluate_rounding(const struct expr_graph *graph, const double *inputs, const bool *in_float, double *values)
{
	for (size_t i = 0; i < graph->nodes.count; i++) {
		const struct expr_node *node = &graph->nodes.items[i];
		const int *at = node->operand;

		if (node->op == EXPR_NUMBER)
			values[i] = node->number;
		else if (node->op == EXPR_INPUT)
			values[i] = inputs[at[0]];
		else
			values[i] = operate(node->op, values[at[0]], values[at[1]], values[at[2]]);
		if (in_float && in_float[i])
			values[i] = (float)values[i];
	}
}

void expr_evaluate(const struct expr_graph *graph, const double *inputs, double *values)
{
	expr_evaluate_rounding(graph, inputs, NULL, values);
}

int *expr_count_uses(const struct expr_graph *graph, const int *roots, int root_count)
{
	int *uses = NEW(int, graph->nodes.count);

	for (int i = 0; i < root_count; i++)
		uses[roots[i]]++;
	for (size_t i = graph->nodes.count; i-- > 0;) {
		const struct expr_node *node = &graph->nodes.items[i];

		for (int k = 0; uses[i] && k < expr_arity(node->op); k++)
			uses[node->operand[k]]++;
	}
	return uses;
}

void expr_extract(struct expr_graph *to, const struct expr_graph *from, int *roots, int root_count)
{
	int *uses = expr_count_uses(from, roots, root_count);
	int *copy = NEW(int, from->nodes.count);

	for (size_t i = 0; i < from->nodes.count; i++) {
		struct expr_node node = from->nodes.items[i];

		if (!uses[i])
			continue;
		for (int k = 0; k < expr_arity(node.op); k++)
			node.operand[k] = copy[node.operand[k]];
		copy[i] = share(to, node);
	}
	for (int i = 0; i < root_count; i++)
		roots[i] = copy[roots[i]];
	free(uses);
	free(copy);
}
