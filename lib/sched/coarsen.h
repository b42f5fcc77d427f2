/* Smaller graphs of the same problem, on which one move shifts a whole neighbourhood. */
#pragma once
#include <stdbool.h>

#include "sched/blocks.h"

/* A graph, its map, and the map it is measured against. */
struct level {
	struct blocks blocks;
	int32_t *map;
	int32_t *old;         /* may be NULL */
	int32_t *merged_into; /* by block of the finer level: its block in this one */
};

/*
 * Merges pairs of neighbours that share their worker and their old worker, up to max_work.  All the blocks of a
 * `settled` worker (NULL: none) become one.  Returns false, and no level, if too few would merge.
 */
bool coarsen(const struct level *fine, double max_work, const bool *settled, int32_t workers, struct level *coarse);

/* Gives each block of the finer level the worker of the block it was merged into, and frees `coarse`. */
void coarsen_undo(struct level *coarse, struct level *fine);
