#include "sched/group.h"

#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/heap.h"
#include "sched/grouping.h"
#include "sched/ranges.h"

#define SPEED_CLASSES 16
#define MAX_SEARCHED_TASKS 64

static int by_key(const void *left, const void *right)
{
	const struct heap_entry *a = left, *b = right;

	if (a->key != b->key)
		return a->key < b->key ? 1 : -1;
	return (a->id > b->id) - (a->id < b->id);
}

/* The values with their positions, the greatest first. */
static struct heap_entry *sort_falling(const double *value, size_t count)
{
	struct heap_entry *sorted = NEW(struct heap_entry, count);

	for (size_t i = 0; i < count; i++)
		sorted[i] = (struct heap_entry){ value ? value[i] : 1, i };
	qsort(sorted, count, sizeof *sorted, by_key);
	return sorted;
}

double grouping_time(const struct grouping *grouping)
{
	double *load = NEW(double, grouping->workers->count), slowest = 0;

	for (size_t task = 0; task < grouping->tasks; task++)
		load[grouping->rank[task]] += grouping->cost[task];
	for (size_t rank = 0; rank < grouping->workers->count; rank++)
		slowest = fmax(slowest, load[rank] / worker_speed(grouping->workers, rank));
	free(load);
	return slowest;
}

/*
 * Workers of one speed wait in one heap, by when they are free, so a task need only compare the heaps' first.  Very
 * many different speeds are binned.  The ids are positions in by_speed.
 */
static void fill_classes(const struct workers *workers, const struct heap_entry *by_speed, struct heap *class)
{
	size_t count = workers->count, distinct = 1;

	for (size_t i = 1; i < count; i++)
		distinct += by_speed[i].key != by_speed[i - 1].key;

	double ratio = by_speed[0].key / by_speed[count - 1].key;
	double spread = distinct <= SPEED_CLASSES ? 1 : pow(ratio, 1.0 / SPEED_CLASSES);

	for (size_t i = 0, first = 0, at = 0; i < count; i++) {
		if (by_speed[i].key * spread < by_speed[first].key && at + 1 < SPEED_CLASSES) {
			first = i;
			at++;
		}
		if (worker_capacity(workers, by_speed[i].id) > 0)
			heap_push(&class[at], 0, i);
	}
}

static struct heap *earliest_class(struct heap *class, const struct heap_entry *by_speed, double cost, double *finish)
{
	struct heap *earliest = NULL;

	for (struct heap *heap = class; heap < class + SPEED_CLASSES; heap++) {
		if (heap->count == 0)
			continue;

		double time = heap->items[0].key + cost / by_speed[heap->items[0].id].key;

		if (!earliest || time < *finish) {
			earliest = heap;
			*finish = time;
		}
	}
	return earliest;
}

void grouping_longest_first(struct grouping *grouping)
{
	const struct workers *workers = grouping->workers;
	struct heap_entry *by_speed = sort_falling(workers->speed, workers->count);
	uint64_t *held = NEW(uint64_t, workers->count);
	struct heap class[SPEED_CLASSES] = { 0 }, *heap;
	double finish = 0;

	fill_classes(workers, by_speed, class);
	for (size_t task = 0;
	     task < grouping->tasks && (heap = earliest_class(class, by_speed, grouping->cost[task], &finish));
	     task++) {
		uint64_t position = heap->items[0].id, rank = by_speed[position].id;

		grouping->rank[task] = (int32_t)rank;
		if (++held[rank] < worker_capacity(workers, rank))
			heap_replace_first(heap, finish, position);
		else
			heap_pop(heap);
	}
	for (int i = 0; i < SPEED_CLASSES; i++)
		heap_free(&class[i]);
	free(by_speed);
	free(held);
}

/* A fast worker with little room should spend it all on the longest tasks, which longest-first does not see. */
static void try_longest_to_tightest(struct grouping *grouping)
{
	size_t count = grouping->workers->count;
	double *speed = NEW(double, count);
	uint64_t *capacity = NEW(uint64_t, count);
	size_t *first = NEW(size_t, count + 1);

	for (size_t rank = 0; rank < count; rank++)
		speed[rank] =
			worker_speed(grouping->workers, rank) / ((double)worker_capacity(grouping->workers, rank) + 1);

	struct heap_entry *order = sort_falling(speed, count);

	for (size_t i = 0; i < count; i++) {
		speed[i] = worker_speed(grouping->workers, order[i].id);
		capacity[i] = worker_capacity(grouping->workers, order[i].id);
	}
	if (ranges_cut(grouping->tasks, grouping->cost, &(struct workers){ count, speed, capacity }, first) <
	    grouping_time(grouping))
		for (size_t i = 0; i < count; i++)
			for (size_t task = first[i]; task < first[i + 1]; task++)
				grouping->rank[task] = (int32_t)order[i].id;
	free(speed);
	free(capacity);
	free(first);
	free(order);
}

double group_even_time(size_t tasks, const double *cost, const struct workers *workers)
{
	double total = 0, longest = 0;

	for (size_t task = 0; task < tasks; task++) {
		total += cost[task];
		longest = cost[task] > longest ? cost[task] : longest;
	}
	return (double)workers_fill_time(workers, total, longest);
}

static bool improve(struct grouping *grouping)
{
	grouping_longest_first(grouping);
	if (grouping->workers->capacity && grouping_time(grouping) > grouping->bound)
		try_longest_to_tightest(grouping);
	if (grouping_time(grouping) > grouping->bound)
		grouping_trade(grouping);
	if (grouping_time(grouping) <= grouping->bound)
		return true;
	return grouping->tasks <= MAX_SEARCHED_TASKS && grouping_search(grouping);
}

bool group_tasks(size_t tasks, const double *cost, const struct workers *workers, int32_t *rank)
{
	if (tasks == 0)
		return true;

	struct heap_entry *order = sort_falling(cost, tasks);
	double *sorted_cost = NEW(double, tasks);
	double bound = fmax(group_even_time(tasks, cost, workers), order[0].key / workers_top_speed(workers));
	struct grouping grouping = { tasks, sorted_cost, workers, bound, NEW(int32_t, tasks) };

	for (size_t i = 0; i < tasks; i++)
		sorted_cost[i] = order[i].key;

	bool optimal = improve(&grouping);

	for (size_t i = 0; i < tasks; i++)
		rank[order[i].id] = grouping.rank[i];
	free(order);
	free(sorted_cost);
	free(grouping.rank);
	return optimal;
}
