/*
 * Carries the model's notes and blocks between workers.  A worker is one thread of one rank, and has the number
 * rank x threads + thread.  Threads swap lists in memory; a rank talks only to those whose blocks touch its own.
 */
#pragma once
#include "par/parcels.h"
#include "traffic/traffic.h"

struct block_pair {
	uint32_t one, other;
};

struct exchange {
	const struct city *city;
	int threads;
	struct traffic **traffic; /* by thread */
	int32_t *worker_of_block;
	ARRAY(struct block_pair) contacts; /* between which notes can pass */
	struct tray *trays;
	struct parcels parcels;
	int runs_alone, next_runs_alone; /* for which one thread does the work of all */
};

/* Gives each thread a fresh model of its blocks. */
void exchange_start(struct exchange *, const struct city *, int threads, const int32_t *worker_of_block);
void exchange_end(struct exchange *);

/* These two are collective.  Steps from one second up to, but not including, another. */
void exchange_run(struct exchange *, int32_t from_s, int32_t until_s, int32_t steady_until_s);
void exchange_move_blocks(struct exchange *, const int32_t *worker_of_block, int32_t next_s);
