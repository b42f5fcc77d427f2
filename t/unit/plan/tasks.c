/* Splits and groups of small random cases, against every possible answer. */
#include "math/random.h"
#include "sched/group.h"
#include "sched/ranges.h"
#include "sched/split.h"
#include "tap.h"

enum { CASES = 400, MOST_WORKERS = 4, MOST_TASKS = 8 };

struct sample {
	size_t tasks;
	double cost[MOST_TASKS], speed[MOST_WORKERS];
	uint64_t capacity[MOST_WORKERS];
	struct workers workers;
};

static void draw(struct sample *sample, uint64_t seed)
{
	struct random random = random_stream(seed, 0);

	sample->workers = (struct workers){ 1 + random_below(&random, MOST_WORKERS), sample->speed, sample->capacity };
	sample->tasks = random_below(&random, MOST_TASKS + 1);
	for (size_t task = 0; task < sample->tasks; task++)
		sample->cost[task] = (double)random_below(&random, seed % 2 ? 4 : 100);
	for (size_t rank = 0; rank < sample->workers.count; rank++) {
		sample->speed[rank] = seed % 3 ? (double)(1 + random_below(&random, 40)) / 10 : 1;
		sample->capacity[rank] = random_below(&random, 2) ? random_below(&random, 6) : CAPACITY_UNLIMITED;
	}
}

/* Infinite if a capacity is exceeded. */
static double makespan(const struct sample *sample, const int32_t *rank_of)
{
	double load[MOST_WORKERS] = { 0 }, slowest = 0;
	uint64_t held[MOST_WORKERS] = { 0 };

	for (size_t task = 0; task < sample->tasks; task++) {
		int32_t rank = rank_of[task];

		if (++held[rank] > sample->capacity[rank])
			return INFINITY;
		load[rank] += sample->cost[task];
		slowest = fmax(slowest, load[rank] / sample->speed[rank]);
	}
	return slowest;
}

static double brute_force(const struct sample *sample, bool contiguous, int32_t *rank_of, size_t task)
{
	double best = INFINITY;

	if (task == sample->tasks)
		return makespan(sample, rank_of);
	for (int32_t rank = contiguous && task ? rank_of[task - 1] : 0; rank < (int32_t)sample->workers.count; rank++) {
		rank_of[task] = rank;
		best = fmin(best, brute_force(sample, contiguous, rank_of, task + 1));
	}
	return best;
}

static bool is_optimal(const struct sample *sample, bool contiguous, const int32_t *rank_of)
{
	int32_t scratch[MOST_TASKS];

	return makespan(sample, rank_of) <= brute_force(sample, contiguous, scratch, 0) * (1 + 1e-12);
}

static bool ranges_are_optimal(const struct sample *sample, const size_t *first)
{
	int32_t rank_of[MOST_TASKS] = { 0 };

	if (first[0] != 0 || first[sample->workers.count] != sample->tasks)
		return false;
	for (size_t rank = 0; rank < sample->workers.count; rank++)
		for (size_t task = first[rank]; task < first[rank + 1]; task++)
			rank_of[task] = (int32_t)rank;
	return is_optimal(sample, true, rank_of);
}

static bool splits_right(struct sample *sample)
{
	uint64_t count[MOST_WORKERS];
	size_t first[MOST_WORKERS + 1] = { 0 };
	struct error e;

	for (size_t task = 0; task < sample->tasks; task++)
		sample->cost[task] = 1;
	if (split_items(sample->tasks, &sample->workers, count, &e) < 0)
		return workers_total_capacity(&sample->workers) < sample->tasks;
	for (size_t rank = 0; rank < sample->workers.count; rank++)
		first[rank + 1] = first[rank] + count[rank];
	return ranges_are_optimal(sample, first);
}

static bool equal_workers_all_get_a_range(const struct sample *sample)
{
	size_t first[MOST_WORKERS + 1], count = sample->workers.count;

	ranges_cut(sample->tasks, sample->cost, &(struct workers){ .count = count }, first);
	for (size_t rank = 0; rank < count && sample->tasks >= count; rank++)
		if (first[rank] == first[rank + 1])
			return false;
	return true;
}

int main(void)
{
	int wrong_groups = 0, wrong_ranges = 0, empty_ranges = 0, wrong_splits = 0;

	for (uint64_t seed = 0; seed < CASES; seed++) {
		struct sample sample;
		int32_t rank_of[MOST_TASKS];
		size_t first[MOST_WORKERS + 1];

		draw(&sample, seed);
		if (workers_total_capacity(&sample.workers) >= sample.tasks) {
			wrong_groups += !group_tasks(sample.tasks, sample.cost, &sample.workers, rank_of) ||
					!is_optimal(&sample, false, rank_of);
			ranges_cut(sample.tasks, sample.cost, &sample.workers, first);
			wrong_ranges += !ranges_are_optimal(&sample, first);
		}
		empty_ranges += !equal_workers_all_get_a_range(&sample);
		wrong_splits += !splits_right(&sample);
	}
	CHECK(wrong_groups == 0);
	CHECK(wrong_ranges == 0);
	CHECK(empty_ranges == 0);
	CHECK(wrong_splits == 0);
	CHECK(ranges_moved((double[]){ 1, 2, 4, 8 }, &(struct workers){ .count = 2 }, (size_t[]){ 0, 1, 4 },
			   (size_t[]){ 0, 3, 4 }) == 6);
	return tap_finish();
}
