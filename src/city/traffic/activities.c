/* Agents leave and reach their activities.  Their records are far apart in memory, so they are fetched ahead. */
#include "traffic/traffic_state.h"
#include <stdlib.h>
#include <string.h>

enum { DEPARTURE_WORK = 4 };

void book_departure(struct traffic *t, struct booking booking, int32_t time_s)
{
	PUSH(&t->calendar[time_s], booking);
	t->results.loads[t->city.tiling.block_of_link[booking.link]].bookings++;
}

static void join_kerb(struct traffic *t, struct booking booking, int32_t first_look_s)
{
	const struct population *people = t->city.people;
	uint64_t turns = people->routes.items[people->stages.items[booking.stage].route];

	PUSH(&t->kerbs[booking.link].cars, (struct car){ turns, booking.stage, .exit_s = SETS_OUT });
	t->roads[booking.link].has_waiting = true;
	visit_at(t, booking.link, first_look_s, first_look_s);
	t->results.counts.under_way++;
}

static int by_falling_person_id(const void *left, const void *right, void *context)
{
	const struct population *people = context;
	uint32_t a = ((const struct car *)left)->stage, b = ((const struct car *)right)->stage;
	int order = strcmp(person_id(people, people->stages.items[b].person),
			   person_id(people, people->stages.items[a].person));

	return order ? order : (a > b) - (a < b);
}

/* GCC drops the call to a function that only prefetches. */
static inline __attribute__((always_inline)) void fetch_routes(const struct population *people, const booking_list *due)
{
	for (size_t i = 0; i < due->count; i++)
		__builtin_prefetch(&people->stages.items[due->items[i].stage].route);
	for (size_t i = 0; i < due->count; i++)
		__builtin_prefetch(&people->routes.items[people->stages.items[due->items[i].stage].route]);
}

void end_activities(struct traffic *t, int32_t now_s)
{
	booking_list due = t->calendar[now_s];

	fetch_routes(t->city.people, &due);
	for (const struct booking *booking = due.items; booking < due.items + due.count; booking++) {
		struct block_load *load = &t->results.loads[t->city.tiling.block_of_link[booking->link]];

		join_kerb(t, *booking, now_s);
		if (++t->kerbs[booking->link].newcomers == 2)
			PUSH(&t->crowded_kerbs, booking->link);
		load->bookings--;
		load->work += DEPARTURE_WORK;
	}
	while (t->crowded_kerbs.count) {
		struct kerb *kerb = &t->kerbs[t->crowded_kerbs.items[--t->crowded_kerbs.count]];

		qsort_r(kerb->cars.items + kerb->cars.count - kerb->newcomers, kerb->newcomers, sizeof(struct car),
			by_falling_person_id, (void *)t->city.people);
	}
	for (size_t i = 0; i < due.count; i++)
		t->kerbs[due.items[i].link].newcomers = 0;
	free(due.items);
	t->calendar[now_s] = (booking_list){ 0 };
}

/*
 * Teleported legs meet no one, so they are worked out at once.  Moves *stage on to the next car leg, and returns when
 * that starts, or NEVER.
 */
static int32_t next_drive_s(const struct city *city, uint32_t *stage, int32_t began_s)
{
	const struct stage *stages = city->people->stages.items;
	int32_t leaves_s = stage_leaves_s(&stages[*stage], began_s);

	while (stages[*stage].route == NO_ROUTE) {
		if (stages[*stage].mode == MODE_NONE || leaves_s > city->rules.end_s)
			return NEVER;
		began_s = leaves_s + stage_teleport_s(city->people, &stages[*stage]);
		leaves_s = stage_leaves_s(&stages[++*stage], began_s);
		/* As in MATSim, the roads have been dealt with when a teleported agent arrives. */
		if (stages[*stage].route != NO_ROUTE && leaves_s == began_s)
			leaves_s++;
	}
	return leaves_s > city->rules.end_s ? NEVER : leaves_s;
}

void traffic_wake(struct traffic *t, size_t first_person, size_t end_person)
{
	const struct population *people = t->city.people;

	for (size_t person = first_person; person < end_person; person++) {
		uint32_t stage = people->persons.items[person].first_stage;
		int32_t time_s = next_drive_s(&t->city, &stage, 0);
		uint32_t link = people->stages.items[stage].link;

		if (time_s != NEVER && t->roads[link].holds_end)
			book_departure(t, (struct booking){ stage, link }, time_s);
	}
}

static void begin_activity(struct traffic *t, uint32_t stage, int32_t now_s)
{
	t->city.arrivals[stage] = now_s + 1;
	int32_t time_s = next_drive_s(&t->city, &stage, now_s);
	struct booking next = { stage, t->city.people->stages.items[stage].link };

	if (time_s == NEVER)
		return;
	if (time_s == now_s)
		join_kerb(t, next, now_s + 1);
	else if (t->roads[next.link].holds_end)
		book_departure(t, next, time_s);
	else
		PUSH(&t->results.notes, (struct note){ DEPARTURE_BOOKED,
						       t->city.tiling.block_of_link[next.link],
						       next.link,
						       time_s,
						       { .stage = stage } });
}

void begin_activities(struct traffic *t, int32_t now_s)
{
	for (size_t i = 0; i < t->arrivals.count; i++)
		begin_activity(t, t->arrivals.items[i].stage, now_s);
	t->results.counts.under_way -= (int64_t)t->arrivals.count;
	t->arrivals.count = 0;
}
