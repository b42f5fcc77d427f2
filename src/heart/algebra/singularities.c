#include "algebra/algebra.h"
#include <math.h>
#include <stdlib.h>

enum { MOST_FACTORS = 48, PROBES = 3 };

struct factors {
	struct {
		int node;
		bool below;
	} items[MOST_FACTORS];
	int count, sign;
};

/* False when there are too many. */
static bool gather(struct system *s, struct factors *factors, int node, bool below)
{
	struct expr_node n = node_at(s, node);

	if (!is_constant(s, node) && (n.op == EXPR_MULTIPLY || n.op == EXPR_DIVIDE))
		return gather(s, factors, n.operand[0], below) &&
		       gather(s, factors, n.operand[1], below != (n.op == EXPR_DIVIDE));
	if (n.op == EXPR_NEGATE) {
		factors->sign *= -1;
		return gather(s, factors, n.operand[0], below);
	}
	if (factors->count == MOST_FACTORS)
		return false;
	factors->items[factors->count].node = node;
	factors->items[factors->count++].below = below;
	return true;
}

/* For a node that is sign x (exp(U) - 1), U; else NONE. */
static int exponent_of(struct system *s, int node, int *sign)
{
	struct expr_node n = node_at(s, node);

	for (int k = 0; k < 2 && (n.op == EXPR_SUBTRACT || n.op == EXPR_ADD); k++) {
		struct expr_node term = node_at(s, n.operand[k]);

		*sign = n.op == EXPR_SUBTRACT && k == 1 ? -1 : 1;
		if (term.op == EXPR_EXP && is_number(s, n.operand[1 - k], n.op == EXPR_ADD ? -1 : 1))
			return term.operand[0];
	}
	return NONE;
}

/* Compared at scattered states and parameters, so that the answer holds whatever a user sets. */
static bool always_equal(const struct system *s, int a, int b)
{
	struct program program = program_new(s, (int[]){ a, b }, 2);
	double *inputs = NEW(double, system_input_count(s)), values[2];
	bool equal = true;

	for (int probe = 1; probe <= PROBES && equal; probe++) {
		for (int i = 0; i < system_input_count(s); i++)
			inputs[i] =
				(s->defaults[i] ? s->defaults[i] : 1) * (1 + 0.2 * sin(probe * (i + 1.0) * (i + 1.0)));
		program_run(&program, inputs, values);
		equal = fabs(values[0] - values[1]) <= 1e-10 * fabs(values[0]);
	}
	program_free(&program);
	free(inputs);
	return equal;
}

/* The constant factor / u, where both are linear in V; else NONE. */
static int constant_ratio(struct system *s, int factor, int u)
{
	int slopes[] = { factor, u };

	if (!(dependence(s, factor) & dependence(s, u) & ON_VOLTAGE))
		return NONE;
	differentiate(s, slopes, 2, state(s, s->voltage));

	int ratio = divide(s, slopes[0], slopes[1]);

	return is_constant(s, ratio) && always_equal(s, factor, multiply(s, ratio, u)) ? ratio : NONE;
}

static bool cancel_one(struct system *s, struct factors *factors)
{
	for (int i = 0; i < factors->count; i++) {
		int sign, u = exponent_of(s, factors->items[i].node, &sign);

		for (int j = 0; j < factors->count && u != NONE; j++) {
			bool opposite = factors->items[j].below != factors->items[i].below;
			int ratio = opposite ? constant_ratio(s, factors->items[j].node, u) : NONE;

			if (ratio == NONE)
				continue;
			factors->items[i].node = function(s, EXPR_EXPREL, u);
			factors->items[j].node = ratio;
			factors->sign *= sign;
			return true;
		}
	}
	return false;
}

static int without_singularity(struct system *s, int node, const int *operands, const void *context)
{
	enum expr_op op = node_at(s, node).op;
	struct factors factors = { .sign = 1 };

	(void)context;
	if ((op != EXPR_MULTIPLY && op != EXPR_DIVIDE) || !gather(s, &factors, apply(s, op, operands), false) ||
	    !cancel_one(s, &factors))
		return NONE;
	while (cancel_one(s, &factors))
		;

	int product = number(s, factors.sign);

	for (int i = 0; i < factors.count; i++)
		product = (factors.items[i].below ? divide : multiply)(s, product, factors.items[i].node);
	return product;
}

void remove_singularities(struct system *s, int *roots, int count)
{
	rewrite(s, roots, count, without_singularity, NULL);
}
