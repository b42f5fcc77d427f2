/* A priority queue: the entry of least key comes first and, among equal keys, that of least id. */
#pragma once
#include <stddef.h>
#include <stdint.h>

struct heap_entry {
	double key;
	uint64_t id;
};

/* Starts as { 0 }.  items[0] is the first, if count > 0; setting count to 0 empties it. */
struct heap {
	struct heap_entry *items;
	size_t count, capacity;
};

void heap_push(struct heap *, double key, uint64_t id);

/* These two need count > 0. */
struct heap_entry heap_pop(struct heap *);
void heap_replace_first(struct heap *, double key, uint64_t id);

void heap_free(struct heap *);
