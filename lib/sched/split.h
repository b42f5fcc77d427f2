/* Equal items over unequal, memory-limited workers. */
#pragma once
#include "base/error.h"
#include "sched/workers.h"

#define SPLIT_MAX_ITEMS (UINT64_C(1) << 63)

/*
 * Fills count[rank] with whole numbers, within the capacities, that add up to `items` and make the largest
 * count / speed as small as it can be.  Exact; of two workers that would finish an item together, the lower rank
 * gets it.  Speeds that are short decimals are taken as such, so 0.1 and 0.3 split as 1 and 3 do.
 * Returns -1 if the workers cannot hold the items, and e says by how much.
 */
int split_items(uint64_t items, const struct workers *, uint64_t *count, struct error *e);

/* 0 if the capacities add up to `needed` or more; else -1, and e says how many `units` are missing. */
int split_check_room(uint64_t needed, const char *units, const struct workers *, struct error *e);
