/* Tasks of known cost, cut into one consecutive range per worker: slabs of a mesh, or blocks along a curve. */
#pragma once
#include "sched/workers.h"

/*
 * Worker r gets tasks first[r] to first[r + 1] - 1, so `first` has workers->count + 1 entries.  Capacities count
 * tasks, and must add up to `tasks` or more (split_check_room).  Costs are 0 or more.
 * Returns the slowest worker's time, which is the least possible.  The other workers' loads are kept even too, and
 * equal workers all get a task if there are enough.
 */
double ranges_cut(size_t tasks, const double *cost, const struct workers *, size_t *first);

/* The slowest worker's time under a given cut. */
double ranges_time(const double *cost, const struct workers *, const size_t *first);

/* The total size of the tasks that change workers between two cuts. */
double ranges_moved(const double *size, const struct workers *, const size_t *old_first, const size_t *new_first);
