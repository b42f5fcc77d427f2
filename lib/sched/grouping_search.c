#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "sched/grouping.h"

#define EFFORT 60000000 /* workers looked at */

struct search {
	struct grouping *grouping;
	double limit; /* just under the best time so far */
	double *load;
	uint64_t *room;
	int32_t *rank;
	int64_t effort_left;
};

static bool fits(const struct search *search, size_t rank, double cost)
{
	return search->room[rank] > 0 &&
	       search->load[rank] + cost <= search->limit * worker_speed(search->grouping->workers, rank);
}

/* Whether no worker is late yet, and those that can still take a task have time for all that is left. */
static bool is_promising(struct search *search, double cost_left)
{
	const struct grouping *grouping = search->grouping;
	double usable = 0;

	search->effort_left -= (int64_t)grouping->workers->count;
	for (size_t rank = 0; rank < grouping->workers->count; rank++) {
		double spare = search->limit * worker_speed(grouping->workers, rank) - search->load[rank];

		if (spare < 0)
			return false;
		if (fits(search, rank, grouping->cost[grouping->tasks - 1]))
			usable += spare;
	}
	return usable >= cost_left - 1e-13 * search->limit;
}

/* Whether an earlier worker is in the same state, so that trying this one too would find nothing new. */
static bool has_twin(struct search *search, size_t rank, size_t tasks_left)
{
	const struct workers *workers = search->grouping->workers;

	for (size_t other = rank; other-- > 0; search->effort_left--)
		if (search->load[other] == search->load[rank] &&
		    worker_speed(workers, other) == worker_speed(workers, rank) &&
		    (search->room[other] == search->room[rank] ||
		     (search->room[other] >= tasks_left && search->room[rank] >= tasks_left)))
			return true;
	return false;
}

static void aim_below_best(struct search *search)
{
	search->limit = grouping_time(search->grouping) * (1 - 1e-12);
}

static void place(struct search *search, size_t task, double cost_left)
{
	struct grouping *grouping = search->grouping;

	if (search->effort_left <= 0 || search->limit < grouping->bound || !is_promising(search, cost_left))
		return;
	if (task == grouping->tasks) {
		memcpy(grouping->rank, search->rank, task * sizeof *search->rank);
		aim_below_best(search);
		return;
	}
	for (size_t rank = 0; rank < grouping->workers->count && search->effort_left > 0; rank++) {
		double load = search->load[rank], cost = grouping->cost[task];

		if (!fits(search, rank, cost) || has_twin(search, rank, grouping->tasks - task))
			continue;
		search->rank[task] = (int32_t)rank;
		search->load[rank] += cost;
		search->room[rank]--;
		place(search, task + 1, cost_left - cost);
		search->room[rank]++;
		search->load[rank] = load;
	}
}

bool grouping_search(struct grouping *grouping)
{
	size_t count = grouping->workers->count;
	struct search search = {
		.grouping = grouping,
		.load = NEW(double, count),
		.room = NEW(uint64_t, count),
		.rank = NEW(int32_t, grouping->tasks),
		.effort_left = EFFORT,
	};
	double total = 0;

	for (size_t rank = 0; rank < count; rank++)
		search.room[rank] = worker_capacity(grouping->workers, rank);
	for (size_t task = 0; task < grouping->tasks; task++)
		total += grouping->cost[task];
	aim_below_best(&search);
	place(&search, 0, total);
	free(search.load);
	free(search.room);
	free(search.rank);
	return search.effort_left > 0;
}
