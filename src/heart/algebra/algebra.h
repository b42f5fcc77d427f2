/* Building and taking apart a system's expressions.  What is built comes out simplified. */
#pragma once
#include "algebra/system.h"

typedef ARRAY(int) node_list;

static inline struct expr_node node_at(const struct system *s, int node)
{
	return s->graph.nodes.items[node];
}

int number(struct system *, double value);
int input(struct system *, int index);
int state(struct system *, int index);

int apply(struct system *, enum expr_op, const int *operands);
int function(struct system *, enum expr_op, int a);
int add(struct system *, int a, int b);
int subtract(struct system *, int a, int b);
int multiply(struct system *, int a, int b);
int divide(struct system *, int a, int b);
int less(struct system *, int a, int b);
int choose(struct system *, int condition, int then, int otherwise);

bool is_number(const struct system *, int node, double value);
bool is_condition(const struct system *, int node);

/* The bits of enum dependence. */
int dependence(struct system *, int node);

/* It stays the same throughout a run. */
bool is_constant(struct system *, int node);

/* It is one of a few constants, chosen by conditions that vary. */
bool is_constant_choice(struct system *, int node);

/* It varies, but only with V, or only with V after half a step. */
bool is_of_voltage(struct system *, int node);

/* For each node so far, whether it depends on that one.  The caller frees the array. */
bool *dependents_of(const struct system *, int node);

/*
 * Rebuild the roots from the leaves up.  `visit` gets each old node and its new operands, and returns what replaces
 * it, or NONE to apply the same operation to those.
 */
typedef int visitor(struct system *, int node, const int *operands, const void *context);
void rewrite(struct system *, int *roots, int count, visitor *visit, const void *context);

/* Put new[i] for old[i] throughout the roots. */
void substitute(struct system *, int *roots, int count, const int *old, const int *new, int pair_count);

/* Replace each root by its derivative with respect to an input's node, holding conditions fixed. */
void differentiate(struct system *, int *roots, int count, int variable);
int derivative(struct system *, int node, int variable);

/* Rewrite U / (exp(U) - 1) and its inverse, wherever their factors stand in a product, so that U may be 0. */
void remove_singularities(struct system *, int *roots, int count);

/*
 * Solve A x = b by elimination without row exchanges, which suits I - dt J.  `matrix` is n by n, by rows, and is
 * overwritten; x replaces b.
 */
void solve(struct system *, int *matrix, int *b, int n);

/*
 * The same values for less work, with only the operations that kernels have.  Constant factors are gathered, so are
 * denominators, and so are the functions of V if they are to be tabulated.
 */
void regroup(struct system *, int *roots, int count, bool for_tables);
