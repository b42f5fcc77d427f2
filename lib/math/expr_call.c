/* The standard functions, in terms of the graph's few operations. */
#include "math/expr_parse.h"
#include <limits.h>
#include <math.h>
#include <string.h>

struct call {
	struct expr_graph *graph;
	enum expr_op op;
	const int *x;
	int count;
};

static int direct(struct call c)
{
	return expr_make(c.graph, c.op, c.x);
}

static int reversed(struct call c)
{
	return expr_binary(c.graph, c.op, c.x[1], c.x[0]);
}

static int opposite(struct call c)
{
	return expr_unary(c.graph, EXPR_NOT, direct(c));
}

static int chained(struct call c)
{
	int node = c.x[0];

	for (int i = 1; i < c.count; i++)
		node = expr_binary(c.graph, c.op, node, c.x[i]);
	return node;
}

static int minus(struct call c)
{
	return expr_make(c.graph, c.count == 1 ? EXPR_NEGATE : EXPR_SUBTRACT, c.x);
}

static int exclusive_or(struct call c)
{
	return expr_if(c.graph, c.x[0], expr_unary(c.graph, EXPR_NOT, c.x[1]),
		       expr_binary(c.graph, EXPR_OR, c.x[1], c.x[1]));
}

static int extreme(struct call c, bool least)
{
	int node = c.x[0];

	for (int i = 1; i < c.count; i++) {
		int less = expr_binary(c.graph, EXPR_LESS, node, c.x[i]);

		node = least ? expr_if(c.graph, less, node, c.x[i]) : expr_if(c.graph, less, c.x[i], node);
	}
	return node;
}

static int minimum(struct call c)
{
	return extreme(c, true);
}

static int maximum(struct call c)
{
	return extreme(c, false);
}

static int ceiling_of(struct expr_graph *graph, int x)
{
	return expr_unary(graph, EXPR_NEGATE, expr_unary(graph, EXPR_FLOOR, expr_unary(graph, EXPR_NEGATE, x)));
}

static int ceiling(struct call c)
{
	return ceiling_of(c.graph, c.x[0]);
}

static int quotient(struct call c)
{
	return expr_unary(c.graph, EXPR_FLOOR, direct(c));
}

static int left_over(struct call c, int times)
{
	return expr_binary(c.graph, EXPR_SUBTRACT, c.x[0], expr_binary(c.graph, EXPR_MULTIPLY, c.x[1], times));
}

static int floored_remainder(struct call c)
{
	return left_over(c, quotient(c));
}

static int truncated_remainder(struct call c)
{
	int negative = expr_binary(c.graph, EXPR_LESS, direct(c), expr_number(c.graph, 0));

	return left_over(c, expr_if(c.graph, negative, ceiling_of(c.graph, direct(c)), quotient(c)));
}

static int log_to_base(struct call c, int base)
{
	return expr_binary(c.graph, EXPR_DIVIDE, direct(c), expr_unary(c.graph, EXPR_LOG, base));
}

static int logarithm(struct call c)
{
	return c.count == 1 ? direct(c) : log_to_base(c, c.x[1]);
}

static int log_ten(struct call c)
{
	return log_to_base(c, expr_number(c.graph, 10));
}

static int log_two(struct call c)
{
	return log_to_base(c, expr_number(c.graph, 2));
}

static int hyperbolic(struct call c)
{
	int rising = expr_unary(c.graph, EXPR_EXP, c.x[0]);
	int falling = expr_unary(c.graph, EXPR_EXP, expr_unary(c.graph, EXPR_NEGATE, c.x[0]));

	return expr_binary(c.graph, EXPR_DIVIDE, expr_binary(c.graph, c.op, rising, falling), expr_number(c.graph, 2));
}

static int piecewise(struct call c)
{
	int node = c.x[c.count - 1];

	for (int i = c.count - 3; i >= 0; i -= 2)
		node = expr_if(c.graph, c.x[i], c.x[i + 1], node);
	return node;
}

static const struct function {
	const char *name;
	int least_arguments, most_arguments;
	int (*build)(struct call);
	enum expr_op op;
} functions[] = {
	{ "plus", 1, INT_MAX, chained, EXPR_ADD },
	{ "minus", 1, 2, minus, EXPR_SUBTRACT },
	{ "times", 1, INT_MAX, chained, EXPR_MULTIPLY },
	{ "divide", 2, 2, direct, EXPR_DIVIDE },
	{ "pow", 2, 2, direct, EXPR_POWER },
	{ "quotient", 2, 2, quotient, EXPR_DIVIDE },
	{ "mod", 2, 2, floored_remainder, EXPR_DIVIDE },
	{ "rem", 2, 2, truncated_remainder, EXPR_DIVIDE },
	{ "eq", 2, 2, direct, EXPR_EQUAL },
	{ "neq", 2, 2, opposite, EXPR_EQUAL },
	{ "lt", 2, 2, direct, EXPR_LESS },
	{ "leq", 2, 2, direct, EXPR_AT_MOST },
	{ "gt", 2, 2, reversed, EXPR_LESS },
	{ "geq", 2, 2, reversed, EXPR_AT_MOST },
	{ "and", 1, INT_MAX, chained, EXPR_AND },
	{ "or", 1, INT_MAX, chained, EXPR_OR },
	{ "xor", 2, 2, exclusive_or, EXPR_OR },
	{ "not", 1, 1, direct, EXPR_NOT },
	{ "if", 3, 3, direct, EXPR_IF },
	{ "piecewise", 1, INT_MAX, piecewise, EXPR_IF },
	{ "min", 1, INT_MAX, minimum, EXPR_IF },
	{ "max", 1, INT_MAX, maximum, EXPR_IF },
	{ "abs", 1, 1, direct, EXPR_ABS },
	{ "floor", 1, 1, direct, EXPR_FLOOR },
	{ "ceil", 1, 1, ceiling, EXPR_FLOOR },
	{ "sqrt", 1, 1, direct, EXPR_SQRT },
	{ "exp", 1, 1, direct, EXPR_EXP },
	{ "ln", 1, 1, direct, EXPR_LOG },
	{ "log", 1, 2, logarithm, EXPR_LOG },
	{ "log10", 1, 1, log_ten, EXPR_LOG },
	{ "log2", 1, 1, log_two, EXPR_LOG },
	{ "sin", 1, 1, direct, EXPR_SIN },
	{ "cos", 1, 1, direct, EXPR_COS },
	{ "tan", 1, 1, direct, EXPR_TAN },
	{ "asin", 1, 1, direct, EXPR_ASIN },
	{ "acos", 1, 1, direct, EXPR_ACOS },
	{ "atan", 1, 1, direct, EXPR_ATAN },
	{ "sinh", 1, 1, hyperbolic, EXPR_SUBTRACT },
	{ "cosh", 1, 1, hyperbolic, EXPR_ADD },
	{ "tanh", 1, 1, direct, EXPR_TANH },
};

int expr_call(struct expr_graph *graph, const char *name, const int *arguments, int count, struct error *e)
{
	for (const struct function *f = functions; f < functions + COUNT_OF(functions); f++) {
		if (strcmp(f->name, name))
			continue;
		if (count < f->least_arguments || count > f->most_arguments ||
		    (f->build == piecewise && count % 2 == 0))
			return error_set(e, "%s cannot take %d argument%s", name, count, count == 1 ? "" : "s");
		return f->build((struct call){ graph, f->op, arguments, count });
	}
	return error_set(e, "unknown function \"%s\"", name);
}
