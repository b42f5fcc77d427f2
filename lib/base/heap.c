#include "base/heap.h"

#include <stdbool.h>
#include <stdlib.h>

#include "base/alloc.h"

static bool precedes(struct heap_entry a, struct heap_entry b)
{
	return (a.key < b.key) | ((a.key == b.key) & (a.id < b.id));
}

static void sift_up(struct heap *heap, size_t hole, struct heap_entry entry)
{
	for (; hole > 0 && precedes(entry, heap->items[(hole - 1) / 2]); hole = (hole - 1) / 2)
		heap->items[hole] = heap->items[(hole - 1) / 2];
	heap->items[hole] = entry;
}

void heap_push(struct heap *heap, double key, uint64_t id)
{
	RESERVE(heap, heap->count + 1);
	sift_up(heap, heap->count++, (struct heap_entry){ key, id });
}

/* A replacement mostly belongs near the leaves, so the hole sinks all the way first, without a branch to mispredict. */
void heap_replace_first(struct heap *heap, double key, uint64_t id)
{
	size_t hole = 0;

	for (size_t child = 1; child < heap->count; child = 2 * hole + 1) {
		if (child + 1 < heap->count)
			child += precedes(heap->items[child + 1], heap->items[child]);
		heap->items[hole] = heap->items[child];
		hole = child;
	}
	sift_up(heap, hole, (struct heap_entry){ key, id });
}

struct heap_entry heap_pop(struct heap *heap)
{
	struct heap_entry first = heap->items[0], last = heap->items[--heap->count];

	heap_replace_first(heap, last.key, last.id);
	return first;
}

void heap_free(struct heap *heap)
{
	free(heap->items);
	*heap = (struct heap){ 0 };
}
