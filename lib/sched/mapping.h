/* A map under local search: moves are priced, made and taken back in the time that the block's edges take. */
#pragma once
#include <math.h>

#include "base/alloc.h"
#include "sched/cluster.h"

#define MAPPING_ROUNDING 1e-11 /* relative differences below this are noise from adding and subtracting */
#define MAPPING_HUB_EDGES 32
#define MAPPING_END (-1)

/* First fit the capacities, then the time limit, then spend little: f + traffic_price x the time of all traffic. */
struct goal {
	const struct cluster *cluster;
	double time_limit;
	double traffic_price;
	bool traffic_takes_time; /* false: the limit is on computing alone */
	const bool *settled;     /* NULL, or by worker: its old blocks stay */
};

struct worker_load {
	double work, size, traffic_time;
	int32_t blocks, first_block;
};

struct move {
	int32_t block, from;
};

struct mapping {
	const struct blocks *blocks;
	const struct goal *goal;
	const int32_t *old; /* may be NULL */
	int32_t *map;
	int32_t workers;
	double delay; /* 1 / throughput: a division per edge would double the search's time */
	struct worker_load *load;
	int32_t *next_block, *previous_block; /* a list per worker, closed by MAPPING_END */
	double migration_time, moved_size, traffic_time;
	ARRAY(struct move) journal;
	int64_t effort; /* blocks and edges touched by moves, so that a search can bound its time */
};

/* Works on a copy of `map`; everything else must outlive it. */
struct mapping mapping_create(const struct blocks *, const struct goal *, const int32_t *old, const int32_t *map);
void mapping_free(struct mapping *);

/* What the move would add to mapping_spent. */
double mapping_price(const struct mapping *, int32_t block, int32_t to);
void mapping_move(struct mapping *, int32_t block, int32_t to);

/* Goes back to when mapping->journal.count had this value. */
void mapping_undo(struct mapping *, size_t moves);

struct map_cost mapping_cost(const struct mapping *);
int32_t mapping_slowest(const struct mapping *);

static inline double mapping_spent(const struct mapping *mapping)
{
	return mapping->migration_time + mapping->goal->traffic_price * mapping->traffic_time;
}

static inline double mapping_delay(const struct mapping *mapping, int32_t from, int32_t to)
{
	return mapping->goal->cluster->channel ? cluster_delay(mapping->goal->cluster, from, to)
					       : (from != to) * mapping->delay;
}

static inline double mapping_speed(const struct mapping *mapping, int32_t worker)
{
	return worker_speed(&mapping->goal->cluster->workers, worker);
}

static inline double mapping_time(const struct mapping *mapping, int32_t worker)
{
	const struct worker_load *load = &mapping->load[worker];

	return load->work / mapping_speed(mapping, worker) +
	       (mapping->goal->traffic_takes_time ? load->traffic_time : 0);
}

/* Negative when there is time to spare. */
static inline double mapping_overtime(const struct mapping *mapping, int32_t worker)
{
	return mapping_time(mapping, worker) - mapping->goal->time_limit * (1 + MAPPING_ROUNDING);
}

/* Negative when there is room. */
static inline double mapping_oversize(const struct mapping *mapping, int32_t worker)
{
	const struct worker_load *load = &mapping->load[worker];

	return cluster_oversize(mapping->goal->cluster, worker, load->blocks, load->size);
}

/* What one pass over the graph would add to the effort. */
static inline int64_t mapping_pass_effort(const struct mapping *mapping)
{
	return (int64_t)mapping->blocks->count + mapping->blocks->first_edge[mapping->blocks->count];
}

static inline bool mapping_overloaded(const struct mapping *mapping, int32_t worker)
{
	return mapping_overtime(mapping, worker) > 0 || mapping_oversize(mapping, worker) > 0;
}

/* A hub is priced once in a search, not again each time that one of its many neighbours moves. */
static inline bool mapping_is_hub(const struct mapping *mapping, int32_t block)
{
	return mapping->blocks->first_edge[block + 1] - mapping->blocks->first_edge[block] > MAPPING_HUB_EDGES;
}

static inline bool mapping_movable(const struct mapping *mapping, int32_t block)
{
	return !mapping->goal->settled || !mapping->goal->settled[mapping->old[block]];
}
