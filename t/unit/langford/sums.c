/* The vector blocks against one term at a time, and the shares against raw sums. */
#include "count/share.h"
#include "count/slice.h"
#include "math/random.h"
#include "tap.h"
#include <string.h>

static bool same(struct wide a, struct wide b)
{
	return !memcmp(&a, &b, sizeof a);
}

static uint64_t random_set(struct random *random, int count, int below)
{
	uint64_t set = 0;

	while (__builtin_popcountll(set) < count)
		set |= bit((int)random_below(random, below));
	return set;
}

static struct problem random_problem(struct random *random, int pairs, int longest)
{
	struct problem problem = { 0 };

	for (uint64_t set = random_set(random, pairs, longest); set; set &= set - 1)
		problem.difference[problem.pairs++] = 1 + __builtin_ctzll(set);
	return problem;
}

/* The fewer signs are -1, the larger the terms: this passes through every precision, and beyond. */
static bool slices_agree(struct random *random, int pairs)
{
	struct problem problem = random_problem(random, pairs, pairs + (int)random_below(random, pairs));
	uint64_t free_positions = random_set(random, 12, 2 * pairs);
	struct slicer *slicer = slicer_new(&problem, free_positions);
	bool agree = true;

	for (int negative = 0; negative <= pairs; negative += 4) {
		uint64_t signs = random_set(random, negative, 2 * pairs) & ~free_positions;

		agree &= same(slice_sum(slicer, signs), slice_sum_slowly(&problem, free_positions, signs));
	}
	slicer_free(slicer);
	return agree;
}

static bool shares_add_up(const struct problem *problem, int depth)
{
	struct wide total = wide_from(0);

	for (uint64_t number = 0; number < bit(depth); number++)
		total = wide_add(total, task_share(problem, (struct task){ number, depth }, 1));
	return same(total, task_raw_sum(problem, (struct task){ 0 }, 1));
}

int main(void)
{
	struct random random = random_stream(1, 0);
	char buffer[WIDE_TEXT_SIZE];
	struct wide big;

	for (int pairs = 6; pairs <= MOST_PAIRS; pairs++)
		CHECK(slices_agree(&random, pairs));
	for (int pairs = 1; pairs <= 10; pairs++) {
		struct problem problem = random_problem(&random, pairs, pairs + pairs / 2);

		for (int depth = 0; depth <= 2 * pairs && depth < 8; depth++)
			CHECK(shares_add_up(&problem, depth));
	}
	CHECK(wide_parse("-340282366920938463463374607431768211457", &big));
	CHECK(!strcmp(wide_format(buffer, wide_times(big, -1000)), "340282366920938463463374607431768211457000"));
	return tap_finish();
}
