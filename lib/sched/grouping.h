/* What the stages of group_tasks share. */
#pragma once
#include <stdbool.h>

#include "sched/workers.h"

struct grouping {
	size_t tasks;
	const double *cost; /* falling */
	const struct workers *workers;
	double bound; /* on the slowest worker's time */
	int32_t *rank;
};

double grouping_time(const struct grouping *);

/* Longest task first, each to the worker that would finish it earliest (Graham 1969). */
void grouping_longest_first(struct grouping *);

/* Moves and swaps tasks off the slowest worker, for a bounded effort. */
void grouping_trade(struct grouping *);

/* Branch and bound, for a bounded effort.  Returns whether the search was complete. */
bool grouping_search(struct grouping *);
