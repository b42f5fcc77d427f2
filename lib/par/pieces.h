/* Which items of a global array a rank holds, and where in its own array. */
#pragma once
#include <stdint.h>

#include "base/alloc.h"

struct piece {
	uint64_t global, local, count;
};

/* Starts zeroed; free its items when done. */
typedef ARRAY(struct piece) piece_list;

/* Add pieces in rising global order.  One that continues the last in both arrays is merged with it. */
static inline void pieces_add(piece_list *list, uint64_t global, uint64_t local, uint64_t count)
{
	struct piece *last = list->count ? &list->items[list->count - 1] : NULL;

	if (last && last->global + last->count == global && last->local + last->count == local)
		last->count += count;
	else if (count > 0)
		PUSH(list, (struct piece){ global, local, count });
}

/* An array spread over the ranks, each item on exactly one. */
struct spread {
	uint64_t total; /* items on all ranks together */
	size_t item_bytes;
	const piece_list *pieces; /* this rank's; NULL when the first rank holds the whole array */
};
