/* One parser for every infix language: a table says what the operators are and how tightly they bind. */
#pragma once
#include "math/expr.h"
#include <stdbool.h>

enum expr_fixity { EXPR_LEFT, EXPR_RIGHT, EXPR_PREFIX };

struct expr_operator {
	const char *text; /* a symbol or a word */
	enum expr_fixity fixity;
	int precedence;       /* from 1; the greater binds tighter */
	const char *function; /* as expr_call() names it */
};

struct expr_language {
	const struct expr_operator *operators; /* ends with { 0 } */
	bool units;                            /* a number may be followed by [a unit], which is skipped */

	/* The node that a name, which may hold dots, stands for; or -1. */
	int (*name)(void *context, const char *name, struct error *);
	/* The same for a call.  It may hand on to expr_call(), which is what NULL does. */
	int (*call)(void *context, const char *name, const int *arguments, int count, struct error *);
	void *context;
};

/* Parse as much of *text as is an expression, and move it past that or to the fault.  Returns the node, or -1. */
int expr_parse(struct expr_graph *, const struct expr_language *, const char **text, struct error *);

/*
 * The node for a standard function, or -1.  Of one argument: abs floor ceil sqrt exp ln log10 log2, sin cos tan asin
 * acos atan sinh cosh tanh, not; log(x[, base]); of two: pow quotient mod (both floored) rem (truncated) divide, eq
 * neq lt leq gt geq xor; minus of one or two; of any number: plus times and or min max; if(c, a, b);
 * piecewise(c1, v1, ..., otherwise).
 */
int expr_call(struct expr_graph *, const char *name, const int *arguments, int count, struct error *);
