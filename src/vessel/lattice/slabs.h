/* A row of tasks cut into one slab for each rank, and cut anew when that pays. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

/* Starts zeroed.  Rank r has the tasks from first[r] to before first[r + 1]. */
struct slabs {
	size_t *first, *at_start;
	size_t tasks;
	int moves;
	double work, work_if_static; /* of the slowest rank, summed over the uses */
};

/* Fit the cut to these costs, for one more use.  A task that changes ranks costs move_cost times its own cost. */
void slabs_fit(struct slabs *, size_t tasks, const double *cost, double move_cost, double uses_ahead);
void slabs_free(struct slabs *);

/* Collective: items start[r] to before start[r + 1] of the array go from each rank r to all others. */
void slabs_share(void *array, const size_t *start, size_t item_bytes);
