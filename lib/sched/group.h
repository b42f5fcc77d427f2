/* Tasks of known cost, shared among workers in any order.  For consecutive ranges, see sched/ranges.h. */
#pragma once
#include <stdbool.h>

#include "sched/workers.h"

/*
 * Fills rank[task] so that the slowest worker finishes early.  Capacities count tasks, and must add up to `tasks` or
 * more.  Returns true if no grouping is better, which it can show for up to about 20 tasks.
 */
bool group_tasks(size_t tasks, const double *cost, const struct workers *, int32_t *rank);

/* When the workers would finish if tasks could be divided at will. */
double group_even_time(size_t tasks, const double *cost, const struct workers *);
