/* Random runs of the stealing logic, with the ranks taking turns in any order. */
#include "math/random.h"
#include "steal/thief.h"
#include "tap.h"
#include <stdlib.h>

enum { MOST_RANKS = 9, MOST_TASKS = 3000, RUNS = 300 };

static struct random dice;

static void skip_some(bool *skipped, uint64_t count, struct remainder *remainder)
{
	double share = random_uniform(&dice) - 0.3;
	struct taskset set = { 0 };
	struct buffer packed = { 0 };

	for (uint64_t i = 0; i < count; i++) {
		uint64_t task = random_below(&dice, count);

		if (random_uniform(&dice) < share) {
			taskset_add(&set, task);
			skipped[task] = true;
		}
	}
	taskset_pack(&set, &packed);

	struct unpack from = unpack_start(packed.data, packed.size);

	remainder_make(remainder, &from);
	buffer_free(&packed);
	taskset_free(&set);
}

/* Returns whether it can do more. */
static bool take_turn(struct thief *thief, uint64_t *cursors, const struct remainder *remainder, int *runs)
{
	uint64_t claimed = thief_wants(thief, 1 + (int)random_below(&dice, 3)), position;
	bool stolen;

	if (claimed) {
		cursors[thief->victim] += claimed;
		thief_receive(thief, claimed, cursors[thief->victim] - claimed);
	}
	if (thief_take(thief, &position, &stolen)) {
		runs[remainder_task(remainder, position)]++;
		thief_note_time(thief, 1e-4 * random_exponential(&dice));
	}
	return thief->victim >= 0 || thief_stock(thief);
}

static bool each_runs_once(void)
{
	static const int all_ranks[MOST_RANKS] = { 0, 1, 2, 3, 4, 5, 6, 7, 8 };
	int rank_count = 1 + (int)random_below(&dice, MOST_RANKS), runs[MOST_TASKS] = { 0 };
	uint64_t count = random_below(&dice, MOST_TASKS), cursors[MOST_RANKS] = { 0 };
	struct settings settings = { .keep_order = random_below(&dice, 2) };
	enum steal_policy policy = random_below(&dice, STEAL_POLICY_COUNT);
	bool skipped[MOST_TASKS] = { false }, right = true;
	struct thief thieves[MOST_RANKS];
	struct remainder remainder;
	struct shares shares;

	skip_some(skipped, count, &remainder);
	shares_choose(&shares, &settings, count, &remainder, rank_count, &(struct error){ "" });
	for (int rank = 0; rank < rank_count; rank++) {
		thieves[rank] = (struct thief){ &shares, rank, 2, policy, &all_ranks[rank], .neighbour_count = 1 };
		thief_start(&thieves[rank], random_bits(&dice));
	}
	for (uint64_t turn = 0; turn < count; turn++)
		take_turn(&thieves[random_below(&dice, 1 + random_below(&dice, rank_count))], cursors, &remainder,
			  runs);
	/* One thief that carries on must find everything that is not already claimed. */
	for (int rank = 0; rank < rank_count; rank++) {
		while (take_turn(&thieves[rank], cursors, &remainder, runs))
			continue;
		for (int other = 0; other < rank_count && policy != STEAL_NONE; other++)
			right &= cursors[other] >= shares_size(&shares, other);
	}
	for (uint64_t task = 0; task < count; task++)
		right &= runs[task] == !skipped[task];
	shares_free(&shares);
	remainder_free(&remainder);
	return right;
}

int main(void)
{
	int right = 0;

	dice = random_stream(1, 0);
	for (int run = 0; run < RUNS; run++)
		right += each_runs_once();
	CHECK(right == RUNS);
	return tap_finish();
}
