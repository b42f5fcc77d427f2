#include "ledger/taskset.h"
#include <stdlib.h>

enum { LEAST_UNTIDY_RUNS = 1024 };

static int by_first(const void *a, const void *b)
{
	uint64_t left = ((const struct run_of_tasks *)a)->first, right = ((const struct run_of_tasks *)b)->first;

	return (left > right) - (left < right);
}

/* Sort the runs, and join those that touch. */
static void tidy(struct taskset *set)
{
	struct run_of_tasks *runs = set->runs.items;
	size_t last = 0;

	if (!set->runs.count)
		return;
	qsort(runs, set->runs.count, sizeof *runs, by_first);
	for (size_t i = 1; i < set->runs.count; i++) {
		if (runs[i].first > runs[last].end)
			runs[++last] = runs[i];
		else if (runs[i].end > runs[last].end)
			runs[last].end = runs[i].end;
	}
	set->tidy_count = set->runs.count = last + 1;
}

void taskset_add(struct taskset *set, uint64_t task)
{
	if (set->runs.count && set->runs.items[set->runs.count - 1].end == task)
		set->runs.items[set->runs.count - 1].end++;
	else
		PUSH(&set->runs, (struct run_of_tasks){ task, task + 1 });
	if (set->runs.count > 2 * set->tidy_count + LEAST_UNTIDY_RUNS)
		tidy(set);
}

uint64_t taskset_count(struct taskset *set)
{
	uint64_t count = 0;

	tidy(set);
	for (size_t i = 0; i < set->runs.count; i++)
		count += set->runs.items[i].end - set->runs.items[i].first;
	return count;
}

void taskset_pack(struct taskset *set, struct buffer *to)
{
	uint64_t at = 0;

	tidy(set);
	pack_varint(to, set->runs.count);
	for (size_t i = 0; i < set->runs.count; i++) {
		pack_varint(to, set->runs.items[i].first - at);
		pack_varint(to, set->runs.items[i].end - set->runs.items[i].first);
		at = set->runs.items[i].end;
	}
}

void taskset_unpack(struct taskset *set, struct unpack *from)
{
	uint64_t at = 0;

	for (uint64_t left = unpack_varint(from); left && !from->failed; left--) {
		uint64_t first = at + unpack_varint(from);

		at = first + unpack_varint(from);
		PUSH(&set->runs, (struct run_of_tasks){ first, at });
	}
	set->tidy_count = set->runs.count;
}

void taskset_free(struct taskset *set)
{
	free(set->runs.items);
}

void remainder_make(struct remainder *remainder, struct unpack *from)
{
	*remainder = (struct remainder){ 0 };
	taskset_unpack(&remainder->skipped, from);
	remainder->skipped_before = NEW(uint64_t, remainder->skipped.runs.count + 1);
	for (size_t i = 0; i < remainder->skipped.runs.count; i++) {
		const struct run_of_tasks *run = &remainder->skipped.runs.items[i];

		remainder->skipped_before[i + 1] = remainder->skipped_before[i] + run->end - run->first;
	}
}

/* How many runs start at or before a task, or a position. */
static size_t runs_up_to(const struct remainder *remainder, uint64_t at, bool is_position)
{
	size_t low = 0, high = remainder->skipped.runs.count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (remainder->skipped.runs.items[middle].first -
			    (is_position ? remainder->skipped_before[middle] : 0) <=
		    at)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

uint64_t remainder_task(const struct remainder *remainder, uint64_t position)
{
	return position + remainder->skipped_before[runs_up_to(remainder, position, true)];
}

uint64_t remainder_position(const struct remainder *remainder, uint64_t task)
{
	size_t runs = runs_up_to(remainder, task, false);
	uint64_t end = runs ? remainder->skipped.runs.items[runs - 1].end : 0;

	return (end > task ? end : task) - remainder->skipped_before[runs];
}

void remainder_free(struct remainder *remainder)
{
	taskset_free(&remainder->skipped);
	free(remainder->skipped_before);
}
