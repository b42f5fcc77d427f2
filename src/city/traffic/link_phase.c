/* Cars enter the buffer at a link's end, from its kerb and then from its queue, as its flow capacity allows. */
#include "traffic/traffic_state.h"
#include <string.h>

enum { AHEAD = 6 };

/* Whether one more car may join those in the buffer.  Credit must grow by these very operations to equal MATSim's. */
static inline bool ask(struct road *road, uint32_t buffered, int32_t now_s)
{
	double top = road->flow - buffered;

	if (road->stamp_s < now_s && road->credit < top) {
		double credit = road->credit + (now_s - road->stamp_s) * road->flow;

		road->credit = credit < top ? credit : top;
		road->stamp_s = now_s;
	}
	return road->credit > 0;
}

static inline void pay(struct road *road, int32_t now_s)
{
	road->credit -= 1;
	road->stamp_s = now_s;
}

static inline void arrive(struct traffic *t, uint32_t link, struct car car)
{
	__builtin_prefetch(&t->city.people->stages.items[car.stage + 1].end_s);
	__builtin_prefetch(&t->city.arrivals[car.stage + 1], 1);
	PUSH(&t->arrivals, (struct booking){ car.stage + 1, link });
}

/* Put those who drive on at the back of the buffer, which makes way towards its front. */
static void enter_traffic(struct traffic *t, uint32_t link, const struct car *cars, uint32_t count, uint32_t drivers)
{
	struct road *road = &t->roads[link];

	road_make_room(road, drivers);
	for (uint32_t at = road->head; at != road->gate; at++)
		*road_car(road, at - drivers) = *road_car(road, at);
	road->head -= drivers;
	/* Trips of one link end last in, first out. */
	for (uint32_t at = road->gate; count--;)
		if (cars[count].turns == ROUTE_ENDS)
			arrive(t, link, cars[count]);
		else
			*road_car(road, --at) = cars[count];
}

/* Returns whether a car was refused. */
static bool admit_from_kerb(struct traffic *t, uint32_t link, int32_t now_s)
{
	struct road *road = &t->roads[link];
	struct kerb *kerb = &t->kerbs[link];
	struct car *cars = kerb->cars.items + kerb->gone;
	uint32_t waiting = kerb->cars.count - kerb->gone, admitted = 0, drivers = 0;

	for (; admitted < waiting && ask(road, road->gate - road->head + drivers, now_s); admitted++) {
		if (t->city.keeps_moves)
			PUSH(&t->results.moves, (struct car_move){ now_s, cars[admitted].stage, NO_LINK, link });
		if (cars[admitted].turns != ROUTE_ENDS) {
			pay(road, now_s);
			drivers++;
		}
	}
	if (!admitted)
		return true;
	enter_traffic(t, link, cars, admitted, drivers);
	kerb->gone += admitted;
	waiting -= admitted;
	if (kerb->gone >= waiting) {
		memcpy(kerb->cars.items, cars + admitted, waiting * sizeof *cars);
		kerb->cars.count = waiting;
		kerb->gone = 0;
	}
	road->has_waiting = waiting > 0;
	return road->has_waiting;
}

/* Returns whether a car was refused. */
static inline bool admit_from_queue(struct traffic *t, uint32_t link, int32_t now_s)
{
	struct road *road = &t->roads[link];
	uint32_t gate = road->gate, at = gate;
	bool refused = false;

	for (; at != road->tail; at++) {
		struct car car = *road_car(road, at);

		if (car.exit_s > now_s) {
			visit_at(t, link, car.exit_s, now_s);
			break;
		}
		if (car.turns == ROUTE_ENDS) {
			arrive(t, link, car);
			if (t->city.times)
				link_times_add(t->city.times, link, car.exit_s - road->free_s,
					       now_s + 1 - (car.exit_s - road->free_s));
			continue;
		}
		if ((refused = !ask(road, gate - road->head, now_s)))
			break;
		pay(road, now_s);
		put_car(road, gate++, car);
	}
	/* The buffer closes up over those who arrived. */
	if (at != gate) {
		for (uint32_t from = gate; from-- != road->head;)
			*road_car(road, from + (at - gate)) = *road_car(road, from);
		road->head += at - gate;
	}
	int32_t freed = (int32_t)(at - road->gate);

	road->gate = at;
	if (road->holds_start)
		road->vacant += freed;
	else if (freed)
		PUSH(&t->results.notes, (struct note){ .kind = PLACES_FREED,
						       t->city.tiling.block_of_node[t->net->links.items[link].from],
						       link,
						       freed });
	return refused;
}

/* A refused car asks every second.  With the buffer empty nothing can interfere, so the refusals are replayed now. */
static inline int32_t next_chance_s(struct road *road, int32_t now_s, int32_t steady_until_s)
{
	if (road->head != road->gate)
		return now_s + 1;
	int32_t time_s = (road->stamp_s > now_s ? road->stamp_s : now_s) + 1;

	for (; time_s < steady_until_s && road->credit + road->flow <= 0; time_s++) {
		road->credit += road->flow;
		road->stamp_s = time_s;
	}
	return time_s;
}

static inline const struct road *next_road(const struct traffic *t, const struct road *road)
{
	uint64_t turns = road_car(road, road->head)->turns;

	return &t->roads[route_take_turn(&turns, junction_fork(&t->junctions[road->to]))];
}

static inline void visit(struct traffic *t, uint32_t link, int32_t now_s, int32_t steady_until_s)
{
	struct road *road = &t->roads[link];
	bool was_empty = road->head == road->gate;

	road->due_s = NEVER;
	bool refused = road->has_waiting && admit_from_kerb(t, link, now_s);

	refused |= admit_from_queue(t, link, now_s);
	if (was_empty && road->head != road->gate) {
		road->moved_s = now_s;
		mark_ready(t, link);
		__builtin_prefetch(next_road(t, road));
	}
	if (refused)
		visit_at(t, link, next_chance_s(road, now_s, steady_until_s), now_s);
}

void move_along_links(struct traffic *t, int32_t now_s, int32_t steady_until_s)
{
	number_list *due = &t->wheel[now_s % WHEEL_S];
	const number_list *next = &t->wheel[(now_s + 1) % WHEEL_S];
	const uint32_t *links = due->items;

	/* A link's record is fetched two strides before its visit, and what that points to one stride before. */
	for (size_t i = 0, count = due->count; i < count + AHEAD; i++) {
		if (i + AHEAD < count)
			__builtin_prefetch(&t->roads[links[i + AHEAD]]);
		if (i < count) {
			const struct road *soon = &t->roads[links[i]];

			__builtin_prefetch(&t->junctions[soon->to]);
			__builtin_prefetch(soon->ring ? road_car(soon, soon->gate) : NULL);
		}
		if (i >= AHEAD && t->roads[links[i - AHEAD]].due_s == now_s)
			visit(t, links[i - AHEAD], now_s, steady_until_s);
	}
	due->count = 0;
	for (size_t i = 0; i < AHEAD && i < next->count; i++)
		__builtin_prefetch(&t->roads[next->items[i]]);
}
