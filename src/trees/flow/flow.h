/*
 * Trees flow from a producer to a consumer in pieces.  Threads take pieces in turn, work on them side by side, and
 * write what came of them in the pieces' order; so the output and the first error are the same for any thread count.
 */
#pragma once
#include "flow/spout.h"
#include "grammar/bounds.h"
#include "io/output.h"
#include "shape/catalog.h"
#include <pthread.h>

/* Trees of one origin: a generated shard of one order, which comes in runs, or single trees of any orders. */
struct section {
	const struct catalog *catalog; /* NULL for single trees, and the rest is then unset */
	int order;
	struct bounds bounds;
	struct shard shard;
	uint64_t trees;
};

/* A tree's place in the flow. */
struct position {
	uint64_t piece, tree;
};

/* What one thread works with. */
struct lane {
	struct flow *flow;
	void *state; /* the consumer's; starts zeroed */
	struct position position;
	struct buffer out;
	struct tree tree;
	struct error error; /* set by whatever returns -1 */
};

/* A consumer is the first member of its own structure.  Any function may be NULL; without run, tree gets all. */
struct consumer {
	size_t state_size;
	bool writes_each_tree;
	int (*begin)(struct consumer *, const struct section *, struct error *e);
	int (*run)(struct consumer *, struct lane *, const struct run *);
	int (*tree)(struct consumer *, struct lane *, const struct tree *);
	int (*end_piece)(struct consumer *, struct lane *);
	int (*finish)(struct consumer *, struct output *, struct error *e);
	void (*free_state)(void *state);
	void (*free)(struct consumer *); /* what it holds, not itself */
};

/* What it holds is the producer's business. */
struct piece {
	uint64_t first, count;
	struct buffer bytes, scratch;
};

/* A producer, too, is the first member of its own structure. */
struct producer {
	/* One thread at a time: 1, 0 at the end of the section, or -1. */
	int (*next)(struct producer *, struct piece *, struct error *e);
	/* Hand the piece's trees to lane_run() or lane_tree(). */
	int (*play)(struct producer *, struct piece *, struct lane *);
};

struct flow {
	struct consumer *consumer;
	struct output *output;
	bool shared_by_ranks; /* each rank then takes only its share of the pieces */
	int threads;
	struct lane **lanes;
	uint64_t trees; /* that have passed this rank */

	const struct section *section;
	struct spout spout;
	pthread_mutex_t reading, writing;
	pthread_cond_t turn_passed;
	uint64_t pieces, turn, failed_piece;
	bool exhausted;
	_Atomic bool failed;
	struct error error;
};

/* With a NULL output the consumer writes nothing, and no thread waits for its turn. */
struct flow *flow_open(struct consumer *, struct output *, int threads);

/* Let the consumer finish, commit the output, and free flow and consumer. */
int flow_close(struct flow *, struct error *e);

int flow_section(struct flow *, const struct section *, struct producer *, struct error *e);

/* For producers.  lane_run() is a run_visitor. */
int lane_run(void *lane, const struct run *);
int lane_tree(struct lane *, const struct tree *);

/* Put the place in the input before the lane's error, unless it was the output that failed.  Returns -1. */
int lane_fail_at(struct lane *, const char *name, const char *unit, uint64_t number);

/* For consumers: hand on the run's trees one by one; wait until all earlier pieces are written. */
int lane_unroll(struct lane *, const struct run *);
int lane_await_turn(struct lane *);
