/* Godfrey's sum in 2^depth tasks of equal cost, each on threads. */
#pragma once
#include "count/problem.h"
#include "count/wide.h"

/* Bit j of the number fixes the j-th sign from the ends inward: the first, the last, the second, ... */
struct task {
	uint64_t number;
	int depth;
};

/* The sum of the terms that have the task's signs. */
struct wide task_raw_sum(const struct problem *, struct task, int threads);

/* Shares add up to the same total as raw sums do, for an eighth of the work. */
struct wide task_share(const struct problem *, struct task, int threads);

/* The number of pairings from that total.  Fails if it cannot be the total. */
bool pairings_from_total(const struct problem *, struct wide total, bool count_mirrors, struct wide *pairings);
