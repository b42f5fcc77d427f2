#include "steal/stealer.h"
#include "par/hosts.h"
#include "par/ranks.h"

#define LOOK_INTERVAL_S 0.01

void stealer_start(struct stealer *stealer, const struct shares *shares, const struct settings *s, int slots)
{
	const struct host *host = host_self();

	*stealer = (struct stealer){ .cursors = cursors_open() };
	stealer->thief = (struct thief){ .shares = shares,
					 .self = rank_self(),
					 .slots = slots,
					 .policy = s->policy < 0 ? STEAL_RANDOM : s->policy,
					 .neighbours = host->ranks,
					 .neighbour_count = host->rank_count,
					 .place = host->place };
	thief_start(&stealer->thief, s->seed);
}

void stealer_end(struct stealer *stealer)
{
	cursors_close(stealer->cursors);
}

bool stealer_next(struct stealer *stealer, int room, uint64_t *position, bool *stolen)
{
	struct thief *thief = &stealer->thief;
	uint64_t cursor;

	for (;;) {
		if (!stealer->claimed && !stealer->all_empty && (stealer->claimed = thief_wants(thief, room)))
			cursors_claim(stealer->cursors, thief->victim, stealer->claimed);
		if (!stealer->claimed || !cursors_answer(stealer->cursors, &cursor))
			break;
		thief_receive(thief, stealer->claimed, cursor);
		stealer->claimed = 0;
	}
	return room && thief_take(thief, position, stolen);
}

void stealer_tend(struct stealer *stealer, double now_s)
{
	if (stealer->all_empty || now_s < stealer->look_at_s || stealer->thief.victim == rank_self())
		return;
	stealer->look_at_s = now_s + LOOK_INTERVAL_S;
	stealer->all_empty = cursors_all_spent(stealer->cursors);
}

bool stealer_exhausted(const struct stealer *stealer)
{
	return (stealer->all_empty || stealer->thief.victim < 0) && !stealer->claimed && !thief_stock(&stealer->thief);
}
