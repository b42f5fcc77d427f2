#include "steal/thief.h"
#include "math/random.h"

/* What is claimed cannot be stolen again, so only this much work is claimed ahead, to hide the claim's latency. */
#define OWN_AHEAD_S 1e-3
#define STOLEN_AHEAD_S 0.05
enum { MOST_RIVALS = 16 };

static uint64_t greatest_common_divisor(uint64_t a, uint64_t b)
{
	return b ? greatest_common_divisor(b, a % b) : a;
}

/* The neighbours, and then every rank once, in steps of a stride that is prime to their count. */
static int victim_at(const struct thief *thief, int64_t step)
{
	if (step < thief->neighbour_count)
		return thief->neighbours[(thief->place + step) % thief->neighbour_count];
	return (int)((thief->offset + (step - thief->neighbour_count) * thief->stride) % thief->shares->rank_count);
}

void thief_pass(struct thief *thief)
{
	int ranks = thief->shares->rank_count;
	int64_t end =
		thief->policy == STEAL_NONE ? 0 : thief->neighbour_count + (thief->neighbour_count < ranks ? ranks : 0);

	thief->left = thief->taken = 0;
	do
		thief->victim = ++thief->step < end ? victim_at(thief, thief->step) : -1;
	while (thief->victim == thief->self);
}

void thief_start(struct thief *thief, uint64_t seed)
{
	struct random random = random_stream(seed, thief->self);
	int ranks = thief->shares->rank_count;

	thief->victim = thief->self;
	thief->offset = thief->self;
	thief->stride = 1;
	if (thief->policy != STEAL_RANDOM)
		return;
	thief->offset = random_below(&random, ranks);
	do
		thief->stride = 1 + random_below(&random, ranks);
	while (greatest_common_divisor(thief->stride, ranks) != 1);
}

uint64_t thief_stock(const struct thief *thief)
{
	return thief->hauls[0].end - thief->hauls[0].next + thief->hauls[1].end - thief->hauls[1].next;
}

/* No more than a moment's work, than has been taken there already, or than a fair part of what is left. */
static uint64_t worth_claiming_ahead(const struct thief *thief)
{
	double ahead_s = thief->victim == thief->self ? OWN_AHEAD_S : STOLEN_AHEAD_S;
	int rivals = thief->shares->rank_count < MOST_RIVALS ? thief->shares->rank_count : MOST_RIVALS;
	uint64_t fair = thief->left / (2 * rivals), most = fair < thief->taken ? fair : thief->taken;

	if (!most || !thief->typical_s)
		return 0;
	return (uint64_t)fmin((double)most, thief->slots * floor(ahead_s / thief->typical_s));
}

uint64_t thief_wants(const struct thief *thief, int room)
{
	if (thief->victim < 0 || thief->hauls[1].next < thief->hauls[1].end)
		return 0;

	uint64_t stock = thief_stock(thief), ahead = worth_claiming_ahead(thief);

	return stock < room + (ahead + 1) / 2 ? room + ahead - stock : 0;
}

void thief_receive(struct thief *thief, uint64_t claimed, uint64_t cursor)
{
	uint64_t size = shares_size(thief->shares, thief->victim),
		 end = cursor + claimed < size ? cursor + claimed : size;

	if (cursor < end) {
		thief->hauls[thief->hauls[0].next < thief->hauls[0].end] = (struct haul){ thief->victim, cursor, end };
		thief->taken += end - cursor;
	}
	thief->left = size - end;
	if (!thief->left)
		thief_pass(thief);
}

bool thief_take(struct thief *thief, uint64_t *position, bool *stolen)
{
	struct haul *haul = thief->hauls;

	if (haul->next == haul->end)
		return false;
	*position = shares_position(thief->shares, haul->rank, haul->next++);
	*stolen = haul->rank != thief->self;
	if (haul->next == haul->end) {
		haul[0] = haul[1];
		haul[1] = (struct haul){ 0 };
	}
	return true;
}

/* Quick to rise and slow to fall: claiming too many long tasks costs more than too few short ones. */
void thief_note_time(struct thief *thief, double task_s)
{
	double weight = !thief->typical_s ? 1 : task_s > thief->typical_s ? 0.5 : 0.1;

	thief->typical_s = fmax(1e-9, thief->typical_s + weight * (task_s - thief->typical_s));
}
