/* Inside an archive's blocks, each run or tree is written as what differs from the one before. */
#pragma once
#include "io/pack.h"
#include "shape/catalog.h"

/* The last run or tree written or read.  Starts zeroed. */
struct delta {
	ARRAY(uint32_t) numbers; /* a run's tokens, or a tree's levels */
	struct run run;
	int64_t order;
	uint64_t sweep; /* so many runs follow in which only the last token rises by one, and first by sweep_step */
	uint32_t sweep_step;
	bool open; /* the sweep is yet to be written */
};

/* Forget the last one, for a new block. */
void delta_reset(struct delta *);

/* The last run is complete only after delta_flush_runs(). */
void delta_put_run(struct delta *, const struct run *, struct buffer *);
void delta_flush_runs(struct delta *, struct buffer *);

/* The tree must be in preorder. */
void delta_put_tree(struct delta *, const struct tree *, struct buffer *);

/* The next run goes to delta->run.  Returns the order of its trees, 0 at the end, or -1 for nonsense. */
int64_t delta_get_run(struct delta *, struct unpack *, const struct catalog *);

/* Returns 1, 0 at the end, or -1. */
int delta_get_tree(struct delta *, struct unpack *, struct tree *);
