/* Chunk maps, as schedplan writes them and --plan reads them: which rank starts with which items. */
#pragma once
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

/* Items offset to offset + count - 1, numbered from 0; count is above 0. */
struct chunk {
	uint64_t offset, count;
	int rank;
};

/* The chunks are in order of offset and cover every item once.  A rank may have none, or many. */
struct chunkmap {
	size_t count;
	struct chunk *chunk;
};

/*
 * Reads a table of `rank offset count` or of `task rank` (task 1 is item 0).  On failure, also when the map was made
 * for other than `items` items or for more than `ranks` ranks: -1, and e says why.
 */
int chunkmap_read(struct chunkmap *, const char *path, uint64_t items, int ranks, struct error *e);
void chunkmap_free(struct chunkmap *);

/*
 * The same for a caller that gives each rank one range, in rank order: fills count[0] to count[ranks - 1], as
 * split_items does, and refuses a map that is not of that kind.
 */
int chunkmap_read_counts(const char *path, uint64_t items, int ranks, uint64_t *count, struct error *e);
