/* What map and rebalance ask for, and the searches that only this tool runs, being too slow for a simulation's loop. */
#pragma once
#include "base/error.h"
#include "sched/cluster.h"

/* Minimise f + steps x T, within the capacities and with no worker computing for longer than compute_limit. */
struct problem {
	const struct cluster *cluster;
	const struct blocks *blocks;
	const int32_t *old; /* may be NULL */
	double steps;
	double compute_limit; /* may be infinite */
	uint64_t seed;
};

static inline struct map_cost problem_cost(const struct problem *problem, const int32_t *map)
{
	return cluster_cost(problem->cluster, problem->blocks, problem->old, map);
}

static inline bool problem_is_met(const struct problem *problem, const struct map_cost *cost)
{
	return cost->excess_size == 0 && cost->compute_time <= problem->compute_limit * (1 + 1e-10);
}

/* The solvers fill `map`, and set *optimal if none is better.  Check the result with problem_is_met. */
int solve_map(const struct problem *, int32_t *map, bool *optimal, struct error *e);
void solve_rebalance(const struct problem *, int32_t *map, bool *optimal);
void solve_balance(const struct problem *, int32_t *map, bool *optimal);
void solve_genetic(const struct problem *, int32_t *map);

/* Their stages.  These two improve `map`; the second returns whether its search was complete. */
void anneal(const struct problem *, int32_t *map);
bool search_exhaustively(const struct problem *, int32_t *map);

/* METIS's partition, with parts in proportion to share[worker], which may be 0. */
int partition_afresh(const struct problem *, const double *share, int32_t *map, struct error *e);

/* Exchange whole parts between like workers: to stay near the old map, or to put heavy traffic on fast channels. */
void relabel_for_overlap(const struct problem *, int32_t *map);
void relabel_for_channels(const struct problem *, int32_t *map);
