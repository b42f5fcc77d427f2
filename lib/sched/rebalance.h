/*
 * When to move work, and which; sched/cluster.h defines the step time T and the migration time f.  Results depend on
 * the arguments alone, so ranks that call these with the same numbers agree without talking.
 */
#pragma once
#include "sched/cluster.h"

/* The rule: moving pays if it is won back within the steps for which the new map will hold. */
static inline bool rebalance_pays(double steps, double old_step_time, double new_step_time, double migration_time)
{
	return steps * old_step_time > migration_time + steps * new_step_time;
}

/*
 * Fills `map` so that f + steps x T is small, within the capacities if it can.  Returns false, with a copy of `old` in
 * `map`, when moving does not pay.
 */
bool rebalance(const struct cluster *, const struct blocks *, double steps, const int32_t *old, int32_t *map);

/* The same from any `map`, improved in place; with `old` NULL, for T alone.  Returns whether it changed. */
bool rebalance_improve(const struct cluster *, const struct blocks *, double steps, const int32_t *old, int32_t *map);

/*
 * Changes `map`, usually a copy of `old`, so that no worker computes for longer than time_limit, moving little size
 * and, after that, cutting little traffic.  Returns false if the limit or a capacity is still exceeded.
 */
bool rebalance_within(const struct workers *, const struct blocks *, double time_limit, const int32_t *old,
		      int32_t *map);
