#include "algebra/algebra.h"
#include <stdlib.h>

enum { MOST_NESTED_CHOICES = 3 };

int number(struct system *s, double value)
{
	return expr_number(&s->graph, value);
}

int input(struct system *s, int index)
{
	return expr_input(&s->graph, index);
}

int state(struct system *s, int index)
{
	return input(s, IN_STATES + index);
}

bool is_number(const struct system *s, int node, double value)
{
	return node_at(s, node).op == EXPR_NUMBER && node_at(s, node).number == value;
}

bool is_condition(const struct system *s, int node)
{
	enum expr_op op = node_at(s, node).op;

	return op == EXPR_NOT || (op >= EXPR_LESS && op <= EXPR_OR);
}

static int dependence_of_input(const struct system *s, int index)
{
	if (index == IN_DT)
		return 0;
	if (index == IN_MID_VOLTAGE)
		return ON_MID_VOLTAGE;
	if (index == IN_STATES + s->voltage && s->voltage != NONE)
		return ON_VOLTAGE;
	return index >= IN_STATES + s->state_count && index < system_input_count(s) ? ON_PARAMETER : ON_OTHER;
}

int dependence(struct system *s, int node)
{
	while (s->dependences.count <= (size_t)node) {
		struct expr_node next = node_at(s, (int)s->dependences.count);
		int bits = next.op == EXPR_INPUT ? dependence_of_input(s, next.operand[0]) : 0;

		for (int k = 0; k < expr_arity(next.op); k++)
			bits |= s->dependences.items[next.operand[k]];
		PUSH(&s->dependences, bits);
	}
	return s->dependences.items[node];
}

bool is_constant(struct system *s, int node)
{
	return !(dependence(s, node) & ~ON_PARAMETER);
}

bool is_of_voltage(struct system *s, int node)
{
	int varying = dependence(s, node) & ~ON_PARAMETER;

	return varying == ON_VOLTAGE || varying == ON_MID_VOLTAGE;
}

static bool has_constant_leaves(struct system *s, int node, int depth)
{
	struct expr_node n = node_at(s, node);

	return is_constant(s, node) ||
	       (n.op == EXPR_IF && depth > 0 && has_constant_leaves(s, n.operand[1], depth - 1) &&
		has_constant_leaves(s, n.operand[2], depth - 1));
}

bool is_constant_choice(struct system *s, int node)
{
	return !is_constant(s, node) && has_constant_leaves(s, node, MOST_NESTED_CHOICES);
}

/* f(if(c, k1, k2)) is if(c, f(k1), f(k2)), whose branches cost nothing.  NONE where that does not apply. */
static int into_branches(struct system *s, enum expr_op op, const int *operands)
{
	int condition = NONE, then[3] = { 0 }, otherwise[3] = { 0 };

	for (int k = 0; k < expr_arity(op); k++) {
		struct expr_node n = node_at(s, operands[k]);

		then[k] = otherwise[k] = operands[k];
		if (is_constant(s, operands[k]))
			continue;
		if (!is_constant_choice(s, operands[k]) || (condition != NONE && condition != n.operand[0]))
			return NONE;
		condition = n.operand[0];
		then[k] = n.operand[1];
		otherwise[k] = n.operand[2];
	}
	if (condition == NONE)
		return NONE;

	int if_so = apply(s, op, then);

	return choose(s, condition, if_so, apply(s, op, otherwise));
}

static int simplified_product(struct system *s, int a, int b)
{
	if (is_number(s, a, 0) || is_number(s, b, 1))
		return a;
	return is_number(s, b, -1) ? function(s, EXPR_NEGATE, a) : NONE;
}

/* NONE where no identity applies. */
static int simplified(struct system *s, enum expr_op op, const int *x)
{
	switch (op) {
	case EXPR_NEGATE:
		return is_number(s, x[0], 0) ? x[0] : node_at(s, x[0]).op == op ? node_at(s, x[0]).operand[0] : NONE;
	case EXPR_ADD:
		return is_number(s, x[0], 0) ? x[1] : is_number(s, x[1], 0) ? x[0] : NONE;
	case EXPR_SUBTRACT:
		return is_number(s, x[1], 0) ? x[0] : is_number(s, x[0], 0) ? function(s, EXPR_NEGATE, x[1]) : NONE;
	case EXPR_MULTIPLY:
		return simplified_product(s, x[0], x[1]) != NONE ? simplified_product(s, x[0], x[1])
								 : simplified_product(s, x[1], x[0]);
	case EXPR_DIVIDE:
		return simplified_product(s, x[0], x[1]);
	case EXPR_POWER:
		return is_number(s, x[1], 1) ? x[0] : is_number(s, x[1], 0) ? number(s, 1) : NONE;
	case EXPR_IF:
		return x[1] == x[2] ? x[1] : NONE;
	default:
		return NONE;
	}
}

int apply(struct system *s, enum expr_op op, const int *operands)
{
	int node = simplified(s, op, operands);

	if (node == NONE && op != EXPR_IF)
		node = into_branches(s, op, operands);
	return node != NONE ? node : expr_make(&s->graph, op, operands);
}

int function(struct system *s, enum expr_op op, int a)
{
	return apply(s, op, (int[3]){ a });
}

int add(struct system *s, int a, int b)
{
	return apply(s, EXPR_ADD, (int[3]){ a, b });
}

int subtract(struct system *s, int a, int b)
{
	return apply(s, EXPR_SUBTRACT, (int[3]){ a, b });
}

int multiply(struct system *s, int a, int b)
{
	return apply(s, EXPR_MULTIPLY, (int[3]){ a, b });
}

int divide(struct system *s, int a, int b)
{
	return apply(s, EXPR_DIVIDE, (int[3]){ a, b });
}

int less(struct system *s, int a, int b)
{
	return apply(s, EXPR_LESS, (int[3]){ a, b });
}

int choose(struct system *s, int condition, int then, int otherwise)
{
	return apply(s, EXPR_IF, (int[3]){ condition, then, otherwise });
}

bool *dependents_of(const struct system *s, int node)
{
	bool *depends = NEW(bool, s->graph.nodes.count);

	depends[node] = true;
	for (int i = node + 1; i < (int)s->graph.nodes.count; i++)
		for (int k = 0; k < expr_arity(node_at(s, i).op); k++)
			depends[i] |= depends[node_at(s, i).operand[k]];
	return depends;
}

void rewrite(struct system *s, int *roots, int count, visitor *visit, const void *context)
{
	int node_count = (int)s->graph.nodes.count;
	int *uses = expr_count_uses(&s->graph, roots, count), *new = NEW(int, node_count);

	for (int i = 0; i < node_count; i++) {
		if (!uses[i])
			continue;

		struct expr_node n = node_at(s, i);
		bool changed = false;

		for (int k = 0; k < expr_arity(n.op); k++) {
			changed |= new[n.operand[k]] != n.operand[k];
			n.operand[k] = new[n.operand[k]];
		}
		new[i] = visit(s, i, n.operand, context);
		if (new[i] == NONE)
			new[i] = changed ? apply(s, n.op, n.operand) : i;
	}
	for (int i = 0; i < count; i++)
		roots[i] = new[roots[i]];
	free(uses);
	free(new);
}

struct pairs {
	const int *old, *new;
	int count;
};

static int replacement(struct system *s, int node, const int *operands, const void *context)
{
	const struct pairs *pairs = context;

	(void)s, (void)operands;
	for (int i = 0; i < pairs->count; i++)
		if (pairs->old[i] == node)
			return pairs->new[i];
	return NONE;
}

void substitute(struct system *s, int *roots, int count, const int *old, const int *new, int pair_count)
{
	rewrite(s, roots, count, replacement, &(struct pairs){ old, new, pair_count });
}
