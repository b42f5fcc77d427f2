/* Which positions each rank starts with.  Any rank can work out any other's share. */
#pragma once
#include "ledger/taskset.h"
#include "run/settings.h"

struct planned_stretch {
	uint64_t position, before; /* its first; how many of the rank's come before it */
};

struct shares {
	uint64_t total;
	int rank_count;
	uint64_t block; /* if above 0, blocks of this size are dealt round the ranks */

	/* By a plan: each rank's stretches, and after them one that only counts. */
	struct planned_stretch *stretches;
	size_t *first_stretch;
};

/* By --plan; else one stretch for each rank or, where output must come in order, small blocks in turn. */
int shares_choose(struct shares *, const struct settings *, uint64_t task_count, const struct remainder *,
		  int rank_count, struct error *e);
void shares_free(struct shares *);

uint64_t shares_size(const struct shares *, int rank);
uint64_t shares_position(const struct shares *, int rank, uint64_t i);
