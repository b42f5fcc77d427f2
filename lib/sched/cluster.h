/*
 * What a map of blocks onto connected workers costs (Nasonov et al. 2018).  A step takes
 *
 *     T = the largest, over workers, of  work held / speed + traffic with other workers / throughput,
 *
 * and reaching the map from an old one takes  f = size moved / throughput.
 */
#pragma once
#include <stdbool.h>

#include "sched/blocks.h"
#include "sched/workers.h"

struct cluster {
	struct workers workers; /* capacities limit the total size of a worker's blocks */
	double throughput;      /* data per unit of time between any two workers, unless there are channels */
	const double *channel;  /* NULL, or the throughput of each pair: a symmetric matrix, by rows */
};

struct map_cost {
	double step_time;      /* T */
	double compute_time;   /* T without the traffic */
	double migration_time; /* f */
	double moved_size;
	double excess_size; /* held beyond the capacities: 0 for a map that can run */
};

/* The time to send one unit of data. */
static inline double cluster_delay(const struct cluster *cluster, int32_t from, int32_t to)
{
	if (from == to)
		return 0;
	return 1 / (cluster->channel ? cluster->channel[from * cluster->workers.count + to] : cluster->throughput);
}

/* By how much so many blocks of that total size exceed a capacity.  A capacity of 0 bars blocks of no size too. */
static inline double cluster_oversize(const struct cluster *cluster, int32_t worker, int32_t blocks, double size)
{
	uint64_t capacity = worker_capacity(&cluster->workers, worker);

	if (capacity == 0)
		return blocks > 0 ? size + blocks : 0;
	return size - (double)capacity;
}

/* `old` may be NULL: nothing moves. */
struct map_cost cluster_cost(const struct cluster *, const struct blocks *, const int32_t *old, const int32_t *map);

/* f + steps x T: what rebalancing minimises. */
static inline double map_cost_total(const struct map_cost *cost, double steps)
{
	return cost->migration_time + steps * cost->step_time;
}

/* Whether a is nearer to fitting the capacities than b or, that being equal, has the smaller total. */
bool map_cost_beats(const struct map_cost *a, const struct map_cost *b, double steps);

/* The compute time if the graph were one uniform stuff that could be divided at will. */
double cluster_even_time(const struct cluster *, const struct blocks *);

/* No map has a smaller compute_time. */
double cluster_time_bound(const struct cluster *, const struct blocks *);
