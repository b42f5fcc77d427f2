/* Listing a grammar's trees, from any rank, as runs. */
#pragma once
#include "grammar/grammar.h"

/* Anything but 0 ends the walk, which returns it. */
typedef int run_visitor(void *context, const struct run *);

/* Put the kinds that are small and often met in the catalog.  It lengthens runs, and changes the ranks. */
void walk_stock_catalog(struct grammar *);

/* The count trees from rank first on.  Any thread may walk a grammar. */
int walk_trees(const struct grammar *, uint64_t first, uint64_t count, run_visitor *, void *context);
