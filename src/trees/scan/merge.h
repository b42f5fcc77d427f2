/* Combining the results of shards. */
#pragma once
#include "scan/ledger.h"

/* What the user said of the results; whatever is NULL, false or 0 is taken from them. */
struct expectation {
	const char *index;
	bool max;
	size_t top;
	const struct bounds *bounds;
};

/* Read the tables, or stdin if there are none.  Fails unless they cover each of their orders exactly once. */
int merge_results(char **paths, const struct expectation *, struct question *, struct ledger *, struct error *e);
