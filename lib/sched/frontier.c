#include "sched/frontier.h"

#include <stdlib.h>

#include "base/alloc.h"

struct frontier frontier_create(int32_t blocks)
{
	return (struct frontier){
		.ticket = NEW(uint32_t, blocks),
		.taken = NEW(bool, blocks),
	};
}

void frontier_free(struct frontier *frontier)
{
	free(frontier->ticket);
	free(frontier->taken);
}

void frontier_restart(struct frontier *frontier)
{
	frontier->round_start = frontier->issued;
}

void frontier_offer(struct frontier *frontier, struct heap *heap, int32_t block, double price)
{
	frontier->ticket[block] = ++frontier->issued;
	frontier->taken[block] = false;
	heap_push(heap, price, (uint64_t)frontier->issued << 32 | (uint32_t)block);
}

bool frontier_waits(const struct frontier *frontier, struct heap *heap)
{
	for (; heap->count > 0; heap_pop(heap)) {
		uint64_t id = heap->items[0].id;

		if (frontier->ticket[(uint32_t)id] == id >> 32)
			return true;
	}
	return false;
}

int32_t frontier_take(struct frontier *frontier, struct heap *heap)
{
	int32_t block = (int32_t)(uint32_t)heap_pop(heap).id;

	frontier->taken[block] = true;
	return block;
}
