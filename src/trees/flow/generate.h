/* Grammars as a source of trees. */
#pragma once
#include "flow/flow.h"
#include "grammar/grammar.h"

/* All trees of some orders within bounds. */
struct census {
	struct bounds bounds;
	ARRAY(struct grammar) grammars;
};

/* Fails if an order has too many trees to rank. */
int census_open(struct census *, struct range orders, const struct bounds *, struct error *e);
void census_close(struct census *);
double census_trees(const struct census *);

/* A section for each order. */
int census_flow(const struct census *, struct shard, struct flow *, struct error *e);

/* One section.  The bounds only label it. */
int grammar_flow(const struct grammar *, const struct bounds *, struct shard, struct flow *, struct error *e);

/* Fails, with their number, if the trees are too many to rank. */
int grammar_check_listable(const struct grammar *, struct error *e);
