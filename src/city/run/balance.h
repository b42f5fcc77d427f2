/* Which worker holds which block.  It is pure arithmetic, so ranks that give it the same loads agree. */
#pragma once
#include "sched/cluster.h"
#include "traffic/traffic.h"

enum balance_rule { BALANCE_WHEN_IT_PAYS, BALANCE_ALWAYS, BALANCE_NEVER };
#define BALANCE_RULES "auto|always|never"

struct balance {
	enum balance_rule rule;
	struct cluster cluster;
	struct blocks graph;
	double *traffic_per_work; /* by edge */
	double upheaval;          /* the work that any change of map costs each worker */
	double waste;             /* the work that the slowest has done above the mean, since the last plan */
	int32_t *worker_of_block;
	int64_t migrations, blocks_moved;
};

/* Cuts the city into blocks, and shares them out by the traffic that its plans promise. */
struct balance balance_create(struct city *, int workers, enum balance_rule);
void balance_free(struct balance *);

/* Given the loads of the last period, by block: whether worker_of_block has changed. */
bool balance_review(struct balance *, const struct block_load *);
