/* Exact bisection for chains-on-chains partitioning (Pinar and Aykanat 2004). */
#include "sched/ranges.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#include "base/alloc.h"

struct chain {
	size_t tasks;
	const double *before; /* the cost of all tasks before each one, and last the total */
	const struct workers *workers;
};

static double range_time(const struct chain *chain, size_t rank, size_t begin, size_t end)
{
	return fabs(chain->before[end] - chain->before[begin]) / worker_speed(chain->workers, rank);
}

static size_t most_tasks(const struct chain *chain, size_t rank, size_t available)
{
	uint64_t capacity = worker_capacity(chain->workers, rank);

	return capacity < available ? (size_t)capacity : available;
}

/* The other end of the longest range that starts at `from`, in either direction, and fits the worker and the time. */
static size_t reach(const struct chain *chain, size_t rank, size_t from, bool forward, double time)
{
	size_t most = most_tasks(chain, rank, forward ? chain->tasks - from : from);
	size_t length = 0;
	bool galloping = true;

	for (size_t step = 1; step > 0; step = galloping ? 2 * step : step / 2) {
		size_t longer = length + step;

		if (longer <= most && range_time(chain, rank, from, forward ? from + longer : from - longer) <= time)
			length = longer;
		else
			galloping = false;
	}
	return forward ? from + length : from - length;
}

/* Lowers *enough to a time that some cut takes, or raises *needed to the next time that gives another cut. */
static void probe(const struct chain *chain, double time, double *needed, double *enough)
{
	double slowest = 0, next = INFINITY;
	size_t begin = 0;

	for (size_t rank = 0; rank < chain->workers->count && begin < chain->tasks; rank++) {
		size_t end = reach(chain, rank, begin, true, time);

		slowest = fmax(slowest, range_time(chain, rank, begin, end));
		if (end - begin < most_tasks(chain, rank, chain->tasks - begin))
			next = fmin(next, range_time(chain, rank, begin, end + 1));
		begin = end;
	}
	if (begin == chain->tasks)
		*enough = slowest;
	else
		*needed = next;
}

static double least_time(const struct chain *chain)
{
	double needed = 0, enough = INFINITY;

	probe(chain, INFINITY, &needed, &enough);
	while (needed < enough) {
		double middle = needed + (enough - needed) / 2;

		probe(chain, middle < enough ? middle : needed, &needed, &enough);
	}
	return enough;
}

/* The end of the range, of one task or more, whose time is nearest to fair_time. */
static size_t fair_end(const struct chain *chain, size_t rank, size_t begin, double fair_time)
{
	size_t end = reach(chain, rank, begin, true, fair_time);

	if (end == chain->tasks)
		return end;

	double halfway = (range_time(chain, rank, begin, end) + range_time(chain, rank, begin, end + 1)) / 2;

	return end == begin || halfway < fair_time ? end + 1 : end;
}

/* Of the cuts that meet `time`, the greedy one starves the last workers; this one aims at fair shares. */
static void cut_evenly(const struct chain *chain, double time, size_t *first)
{
	size_t count = chain->workers->count, tasks = chain->tasks;
	double speed_left = workers_total_speed(chain->workers);

	first[0] = 0;
	first[count] = tasks;
	for (size_t rank = count - 1; rank > 0; rank--)
		first[rank] = reach(chain, rank, first[rank + 1], false, time);
	for (size_t rank = 0; rank + 1 < count; rank++) {
		size_t begin = first[rank], later_workers = count - 1 - rank;
		size_t latest = reach(chain, rank, begin, true, time);
		size_t end = fair_end(chain, rank, begin, (chain->before[tasks] - chain->before[begin]) / speed_left);

		if (tasks - begin > later_workers && end > tasks - later_workers)
			end = tasks - later_workers;
		if (end > latest)
			end = latest;
		if (end > first[rank + 1])
			first[rank + 1] = end;
		speed_left -= worker_speed(chain->workers, rank);
	}
}

double ranges_cut(size_t tasks, const double *cost, const struct workers *workers, size_t *first)
{
	double *before = alloc(tasks + 1, sizeof *before);
	const struct chain chain = { tasks, before, workers };

	for (size_t task = 0; task < tasks; task++)
		before[task + 1] = before[task] + cost[task];
	cut_evenly(&chain, least_time(&chain), first);
	free(before);
	return ranges_time(cost, workers, first);
}

static double sum_range(const double *value, size_t begin, size_t end)
{
	double sum = 0;

	for (size_t i = begin; i < end; i++)
		sum += value[i];
	return sum;
}

double ranges_time(const double *cost, const struct workers *workers, const size_t *first)
{
	double slowest = 0;

	for (size_t rank = 0; rank < workers->count; rank++)
		slowest = fmax(slowest, sum_range(cost, first[rank], first[rank + 1]) / worker_speed(workers, rank));
	return slowest;
}

double ranges_moved(const double *size, const struct workers *workers, const size_t *old_first, const size_t *new_first)
{
	double moved = 0;

	for (size_t rank = 0; rank < workers->count; rank++)
		for (size_t task = old_first[rank]; task < old_first[rank + 1]; task++)
			if (task < new_first[rank] || task >= new_first[rank + 1])
				moved += size[task];
	return moved;
}
