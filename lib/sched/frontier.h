/* Blocks that wait to be moved, the cheapest first and then the longest waiting.  An offer replaces earlier ones. */
#pragma once
#include <stdbool.h>

#include "base/heap.h"

/* Several heaps may share one frontier; a block waits in the one where it was offered last. */
struct frontier {
	uint32_t *ticket; /* by block: its latest offer, or when it was taken */
	bool *taken;
	uint32_t issued, round_start;
};

struct frontier frontier_create(int32_t blocks);
void frontier_free(struct frontier *);

/* Forgets all offers, and what was taken. */
void frontier_restart(struct frontier *);

/* Whether the block has been offered since the restart. */
static inline bool frontier_knows(const struct frontier *frontier, int32_t block)
{
	return frontier->ticket[block] > frontier->round_start;
}

static inline bool frontier_took(const struct frontier *frontier, int32_t block)
{
	return frontier_knows(frontier, block) && frontier->taken[block];
}

void frontier_offer(struct frontier *, struct heap *, int32_t block, double price);

/* Whether a block waits in the heap; if so, heap->items[0].key is its price. */
bool frontier_waits(const struct frontier *, struct heap *);

/* After frontier_waits said yes. */
int32_t frontier_take(struct frontier *, struct heap *);
