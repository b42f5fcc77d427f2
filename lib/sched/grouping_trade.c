#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/heap.h"
#include "sched/grouping.h"

#define EFFORT 10000000   /* tasks looked at */
#define CLOSE_ENOUGH 1e-6 /* of the bound */
#define EFFORT_PER_PARTNER 16
#define NOTHING SIZE_MAX

struct hand {
	ARRAY(size_t) tasks; /* rising, so their costs fall */
	double load, speed;
};

struct trade {
	size_t give, take; /* positions in the two hands; take may be NOTHING */
	double time;       /* of the slower of the two workers, afterwards */
};

struct market {
	struct grouping *grouping;
	struct hand *hand;
	int64_t effort_left;
};

static double hand_time(const struct hand *hand)
{
	return hand->load / hand->speed;
}

static void consider(struct trade *best, const struct hand *slow, const struct hand *other, struct trade trade,
		     double shifted)
{
	double slow_time = (slow->load - shifted) / slow->speed, other_time = (other->load + shifted) / other->speed;

	trade.time = slow_time > other_time ? slow_time : other_time;
	if (trade.time < best->time)
		*best = trade;
}

/* The best trade shifts a cost near to the one that would make both finish together; one sweep finds it. */
static struct trade best_trade(const struct market *market, size_t slowest, size_t partner)
{
	const struct hand *slow = &market->hand[slowest], *other = &market->hand[partner];
	const double *cost = market->grouping->cost;
	double ideal = (slow->load * other->speed - other->load * slow->speed) / (slow->speed + other->speed);
	bool has_room = other->tasks.count < worker_capacity(market->grouping->workers, partner);
	struct trade best = { NOTHING, NOTHING, hand_time(slow) * (1 - 1e-12) };

	for (size_t give = 0, take = 0; give < slow->tasks.count; give++) {
		double given = cost[slow->tasks.items[give]];

		while (take < other->tasks.count && given - cost[other->tasks.items[take]] < ideal)
			take++;
		for (size_t near = take ? take - 1 : 0; near <= take && near < other->tasks.count; near++)
			consider(&best, slow, other, (struct trade){ give, near, 0 },
				 given - cost[other->tasks.items[near]]);
		if (has_room)
			consider(&best, slow, other, (struct trade){ give, NOTHING, 0 }, given);
	}
	return best;
}

static size_t remove_task(struct market *market, size_t rank, size_t position)
{
	struct hand *hand = &market->hand[rank];
	size_t *at = &hand->tasks.items[position], task = *at;

	memmove(at, at + 1, (--hand->tasks.count - position) * sizeof *at);
	hand->load -= market->grouping->cost[task];
	return task;
}

static void add_task(struct market *market, size_t rank, size_t task)
{
	struct hand *hand = &market->hand[rank];
	size_t position = hand->tasks.count;

	PUSH(&hand->tasks, task);
	for (; position > 0 && hand->tasks.items[position - 1] > task; position--)
		hand->tasks.items[position] = hand->tasks.items[position - 1];
	hand->tasks.items[position] = task;
	hand->load += market->grouping->cost[task];
	market->grouping->rank[task] = (int32_t)rank;
}

static bool trade_with(struct market *market, size_t slowest, size_t partner)
{
	struct trade trade = best_trade(market, slowest, partner);

	market->effort_left -=
		(int64_t)(market->hand[slowest].tasks.count + market->hand[partner].tasks.count) + EFFORT_PER_PARTNER;
	if (trade.give == NOTHING)
		return false;

	size_t given = remove_task(market, slowest, trade.give);

	if (trade.take != NOTHING)
		add_task(market, slowest, remove_task(market, partner, trade.take));
	add_task(market, partner, given);
	return true;
}

/* Partners take turns.  A heap entry is stale if its worker's time has changed since. */
static void trade_while_it_helps(struct market *market)
{
	size_t count = market->grouping->workers->count, partner = 0, refusals = 0;
	struct heap slowest = { 0 };

	for (size_t rank = 0; rank < count; rank++)
		heap_push(&slowest, -hand_time(&market->hand[rank]), rank);
	while (market->effort_left > 0 && refusals < count &&
	       -slowest.items[0].key > market->grouping->bound * (1 + CLOSE_ENOUGH)) {
		size_t rank = slowest.items[0].id;

		partner = (partner + 1) % count;
		if (-slowest.items[0].key != hand_time(&market->hand[rank])) {
			heap_pop(&slowest);
		} else if (partner != rank && trade_with(market, rank, partner)) {
			heap_replace_first(&slowest, -hand_time(&market->hand[rank]), rank);
			heap_push(&slowest, -hand_time(&market->hand[partner]), partner);
			market->effort_left -= 4L * EFFORT_PER_PARTNER;
			refusals = 0;
		} else {
			refusals++;
		}
	}
	heap_free(&slowest);
}

void grouping_trade(struct grouping *grouping)
{
	size_t count = grouping->workers->count;
	struct market market = { grouping, NEW(struct hand, count), EFFORT };

	for (size_t rank = 0; rank < count; rank++)
		market.hand[rank].speed = worker_speed(grouping->workers, rank);
	for (size_t task = 0; task < grouping->tasks; task++)
		add_task(&market, grouping->rank[task], task);
	trade_while_it_helps(&market);
	for (size_t rank = 0; rank < count; rank++)
		free(market.hand[rank].tasks.items);
	free(market.hand);
}
