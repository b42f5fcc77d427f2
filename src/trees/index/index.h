/* A degree-based index: the sum over a tree's edges of a term in the degrees of their ends. */
#pragma once
#include "base/cli.h"
#include "index/exact.h"
#include "shape/tree.h"

// clang-format off
#define OPT_INDEX(text, max) \
	OPT_TEXT(0, "index", "INDEX", text, "One of abc, abs, azi, ga, harmonic, m1, m2, randic and sombor, " \
		 "or a formula in the degrees a >= b of an edge's ends."), \
	OPT_FLAG(0, "max", max, "Seek the greatest value instead of the least.")
// clang-format on

/* All else seeks the least value: for the greatest, every term is negated here. */
struct index {
	char *name; /* in lower case, with single blanks only between words */
	bool negated;
	struct surd (*named)(uint64_t a, uint64_t b);
	struct formula *formula;
};

int index_open(struct index *, const char *text, bool max, struct error *e);
void index_close(struct index *);

/* NAN where it is undefined. */
double index_term(const struct index *, int a, int b);
int index_undefined(const struct index *, int a, int b, struct error *e);

/* As users see it, with the sign restored. */
void index_put_value(const struct index *, struct exact, struct buffer *);

/* The greatest terms of each sign, which bound what cancellation can lose. */
struct term_range {
	double positive, negative;
};
void term_range_add(struct term_range *, double term);

/* No less than the sum of the terms' magnitudes, for a tree of this order and value. */
double term_range_magnitude(struct term_range, int order, double value);

/* A tree that is exactly no worse than this value has, in doubles, a value that is no more than the result. */
double term_range_cut(struct term_range, int order, double value);

/* Exact values, with the terms last used kept at hand: one for each thread.  Starts zeroed. */
struct scales {
	struct {
		int a, b;
		struct exact term;
	} known[1024];
};

const struct exact *scales_term(struct scales *, const struct index *, int a, int b);
int scales_weigh(struct scales *, const struct index *, const struct tree *, struct exact *value, struct error *e);

/* Just the edges from these vertices to their parents.  An undefined term makes the value NAN. */
struct exact scales_weigh_edges(struct scales *, const struct index *, const struct tree *, int from, int to);
