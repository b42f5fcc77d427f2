/*
 * A set of free trees of one order, written so that each is derived in just one way.
 *
 * A kind is a set of branches of one size: a vertex above any of a set of forests.  A set of forests is a chain of
 * choices, each "so many branches of this kind, and any forest of that set".  Chains share their tails, as in a
 * zero-suppressed decision diagram (Minato 1993), so the set can be counted and ranked without listing it.
 */
#pragma once
#include "grammar/natural.h"
#include "shape/catalog.h"

/* Counts stop here; grammar_count_exactly() goes further. */
#define COUNT_OVERFLOW UINT64_MAX

/* The sets that hold no forest, and just the empty one.  Any other is named by its first choice. */
enum { FOREST_NONE, FOREST_EMPTY };

struct kind {
	int size, forest;
	uint32_t first_entry; /* in the catalog, or ENTRY_NOTHING */
	uint64_t count;
};

struct choice {
	int kind, copies, rest;
	int other;      /* the next in the chain */
	uint64_t ways;  /* to pick the copies */
	uint64_t count; /* of forests, from here to the end of the chain */
};

/* Whole trees: a forest under a vertex, or a pair of branches joined at their roots. */
struct top {
	int forest;
	bool pair;
};

struct grammar {
	int order;
	uint64_t count;
	ARRAY(struct kind) kinds;
	ARRAY(struct choice) choices;
	ARRAY(struct top) tops;
	struct catalog catalog;
};

void grammar_start(struct grammar *, int order);
void grammar_free(struct grammar *);

/* Each returns the number of what it added.  A choice that offers nothing is left out: that returns other. */
int grammar_add_kind(struct grammar *, int size, int forest);
int grammar_add_choice(struct grammar *, int kind, int copies, int rest, int other);
void grammar_add_top(struct grammar *, int forest, bool pair);

/* For each choice, whether some tree takes it.  The caller frees it. */
bool *grammar_choices_used(const struct grammar *);

void grammar_count_exactly(const struct grammar *, natural *count);

uint64_t count_sum(uint64_t a, uint64_t b);
uint64_t count_product(uint64_t a, uint64_t b);

/* The ways to pick so many copies from that many shapes, repeats allowed. */
uint64_t count_multisets(uint64_t shapes, int copies);
