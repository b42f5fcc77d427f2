#include "algebra/algebra.h"

/* (exp(x) - exprel(x)) / x cancels near 0, where its series takes over. */
static int exprel_slope(struct system *s, int x, int exprel)
{
	static const double coefficients[] = { 1.0 / 840, 1.0 / 144, 1.0 / 30, 1.0 / 8, 1.0 / 3, 1.0 / 2 };
	int series = number(s, 0), exact = divide(s, subtract(s, function(s, EXPR_EXP, x), exprel), x);

	for (size_t i = 0; i < COUNT_OF(coefficients); i++)
		series = add(s, multiply(s, series, x), number(s, coefficients[i]));
	return choose(s, less(s, function(s, EXPR_ABS, x), number(s, 0.05)), series, exact);
}

/* The derivative of f, a function of x alone, with respect to x. */
static int slope(struct system *s, enum expr_op op, int f, int x)
{
	int one = number(s, 1);

	switch (op) {
	case EXPR_NEGATE:
		return number(s, -1);
	case EXPR_ABS:
		return choose(s, less(s, x, number(s, 0)), number(s, -1), one);
	case EXPR_SQRT:
		return divide(s, number(s, 0.5), f);
	case EXPR_EXP:
		return f;
	case EXPR_EXPREL:
		return exprel_slope(s, x, f);
	case EXPR_LOG:
		return divide(s, one, x);
	case EXPR_SIN:
		return function(s, EXPR_COS, x);
	case EXPR_COS:
		return function(s, EXPR_NEGATE, function(s, EXPR_SIN, x));
	case EXPR_TAN:
		return add(s, one, multiply(s, f, f));
	case EXPR_ASIN:
	case EXPR_ACOS:
		return divide(s, number(s, op == EXPR_ASIN ? 1 : -1),
			      function(s, EXPR_SQRT, subtract(s, one, multiply(s, x, x))));
	case EXPR_ATAN:
		return divide(s, one, add(s, one, multiply(s, x, x)));
	case EXPR_TANH:
		return subtract(s, one, multiply(s, f, f));
	default:
		return number(s, 0);
	}
}

static int power_derivative(struct system *s, int f, const int *x, const int *dx)
{
	int lowered = apply(s, EXPR_POWER, (int[3]){ x[0], subtract(s, x[1], number(s, 1)) });
	int by_base = multiply(s, multiply(s, x[1], lowered), dx[0]);

	return add(s, by_base, multiply(s, multiply(s, f, function(s, EXPR_LOG, x[0])), dx[1]));
}

/* The rewritten operands are the operands' derivatives. */
static int chain_rule(struct system *s, int f, const int *dx, const void *variable)
{
	struct expr_node n = node_at(s, f);
	const int *x = n.operand;
	bool varies = false;

	for (int k = 0; k < expr_arity(n.op); k++)
		varies |= !is_number(s, dx[k], 0);
	if (!varies || is_condition(s, f))
		return number(s, f == *(const int *)variable);
	switch (n.op) {
	case EXPR_ADD:
	case EXPR_SUBTRACT:
		return apply(s, n.op, dx);
	case EXPR_MULTIPLY:
		return add(s, multiply(s, dx[0], x[1]), multiply(s, x[0], dx[1]));
	case EXPR_DIVIDE:
		return divide(s, subtract(s, dx[0], multiply(s, f, dx[1])), x[1]);
	case EXPR_POWER:
		return power_derivative(s, f, x, dx);
	case EXPR_IF:
		return choose(s, x[0], dx[1], dx[2]);
	default:
		return multiply(s, slope(s, n.op, f, x[0]), dx[0]);
	}
}

void differentiate(struct system *s, int *roots, int count, int variable)
{
	rewrite(s, roots, count, chain_rule, &variable);
}

int derivative(struct system *s, int node, int variable)
{
	differentiate(s, &node, 1, variable);
	return node;
}
