#include "algebra/lower.h"
#include <math.h>

enum { MOST_BY_SQUARING = 64 };

int whole_power(struct system *s, int base, int exponent)
{
	if (exponent < 0)
		return divide(s, number(s, 1), whole_power(s, base, -exponent));
	if (exponent == 0)
		return number(s, 1);

	int half = whole_power(s, base, exponent / 2), square = multiply(s, half, half);

	return exponent % 2 ? multiply(s, square, base) : square;
}

static int by_logarithm(struct system *s, int base, int exponent)
{
	return function(s, EXPR_EXP, multiply(s, exponent, function(s, EXPR_LOG, base)));
}

static int power(struct system *s, int base, int exponent)
{
	double value = is_constant(s, exponent) ? default_value(s, exponent) : NAN;

	if (is_number(s, exponent, value) && fabs(value) <= MOST_BY_SQUARING && 2 * value == floor(2 * value)) {
		int whole = whole_power(s, base, (int)value);

		if (value == floor(value))
			return whole;
		return (value > 0 ? multiply : divide)(s, whole, function(s, EXPR_SQRT, base));
	}
	if (value != floor(value))
		return by_logarithm(s, base, exponent);

	/* A parameter that is a whole number may well be meant for a negative base. */
	int sign = apply(s, EXPR_POWER, (int[3]){ number(s, -1), exponent });

	return multiply(s, choose(s, less(s, base, number(s, 0)), sign, number(s, 1)),
			by_logarithm(s, function(s, EXPR_ABS, base), exponent));
}

/* tanh(x) = 2x exprel(2x) / (2x exprel(2x) + 2), which keeps its digits near 0. */
static int hyperbolic_tangent(struct system *s, int x)
{
	int half_expm1 = multiply(s, x, function(s, EXPR_EXPREL, add(s, x, x)));

	return divide(s, half_expm1, add(s, half_expm1, number(s, 1)));
}

int lowered(struct system *s, enum expr_op op, const int *operands)
{
	if (op == EXPR_POWER)
		return power(s, operands[0], operands[1]);
	return op == EXPR_TANH ? hyperbolic_tangent(s, operands[0]) : apply(s, op, operands);
}

static int capped(struct system *s, int node, const int *operands, const void *ceiling)
{
	enum expr_op op = node_at(s, node).op;
	int limit = *(const int *)ceiling;

	if ((op != EXPR_EXP && op != EXPR_EXPREL) || is_constant(s, node))
		return NONE;
	return function(s, op, choose(s, less(s, limit, operands[0]), limit, operands[0]));
}

void cap_exponentials(struct system *s, int *roots, int count, double ceiling)
{
	int limit = number(s, ceiling);

	rewrite(s, roots, count, capped, &limit);
}
