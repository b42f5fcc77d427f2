/*
 * Expressions, as one graph in which equal subexpressions are the same node.  A node is its number in the graph, and
 * comes after its operands.  For a formula that a user types, math/formula.h is all you need.
 */
#pragma once
#include "base/map.h"
#include <stdbool.h>

/* A comparison gives 1 or 0, and a condition holds when it is not 0. */
// clang-format off
enum expr_op {
	EXPR_NUMBER, EXPR_INPUT,
	EXPR_NEGATE, EXPR_NOT, EXPR_ABS, EXPR_FLOOR, EXPR_SQRT, EXPR_EXP, EXPR_EXPREL /* (exp(x) - 1) / x */, EXPR_LOG,
	EXPR_SIN, EXPR_COS, EXPR_TAN, EXPR_ASIN, EXPR_ACOS, EXPR_ATAN, EXPR_TANH,
	EXPR_ADD, EXPR_SUBTRACT, EXPR_MULTIPLY, EXPR_DIVIDE, EXPR_POWER,
	EXPR_LESS, EXPR_AT_MOST, EXPR_EQUAL, EXPR_AND, EXPR_OR,
	EXPR_IF,
};
// clang-format on

struct expr_node {
	enum expr_op op;
	int operand[3]; /* of an input, the first is its index */
	double number;
};

/* Starts zeroed. */
struct expr_graph {
	ARRAY(struct expr_node) nodes;
	struct map known;
};

void expr_free(struct expr_graph *);
int expr_arity(enum expr_op);

int expr_number(struct expr_graph *, double value);
int expr_input(struct expr_graph *, int index);

/* An operation on numbers alone becomes a number, and a choice on a number its branch. */
int expr_make(struct expr_graph *, enum expr_op, const int *operands);
int expr_unary(struct expr_graph *, enum expr_op, int a);
int expr_binary(struct expr_graph *, enum expr_op, int a, int b);
int expr_if(struct expr_graph *, int condition, int then, int otherwise);

/* Give every node its value. */
void expr_evaluate(const struct expr_graph *, const double *inputs, double *values);

/* The same, but the marked nodes are rounded to float: what would single precision do? */
void expr_evaluate_rounding(const struct expr_graph *, const double *inputs, const bool *in_float, double *values);

/* For each node, how many of the roots and of the nodes that they need use it.  The caller frees the array. */
int *expr_count_uses(const struct expr_graph *, const int *roots, int root_count);

/* Copy only what the roots need into another graph, and change them to their numbers there. */
void expr_extract(struct expr_graph *to, const struct expr_graph *from, int *roots, int root_count);
