/* Cars cross from the buffers of links to the queues of the next. */
#include "traffic/traffic_state.h"
#include <string.h>

/* SplitMix64 (Steele, Lea and Flood 2014). */
static inline uint64_t mix(uint64_t z)
{
	z += 0x9e3779b97f4a7c15u;
	z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
	z = (z ^ z >> 27) * 0x94d049bb133111ebu;
	return z ^ z >> 31;
}

static void record(struct traffic *t, struct car car, uint32_t link, uint32_t next, int32_t now_s)
{
	int32_t entered_s = car.exit_s - t->roads[link].free_s;

	if (t->city.times && car.exit_s != SETS_OUT)
		link_times_add(t->city.times, link, entered_s, now_s - entered_s);
	if (t->city.keeps_moves)
		PUSH(&t->results.moves, (struct car_move){ now_s, car.stage, link, next });
}

static inline void enter(struct traffic *t, uint32_t link, struct car car, int32_t now_s)
{
	const struct population *people = t->city.people;
	struct road *road = &t->roads[link];

	if (car.turns == ROUTE_GOES_ON)
		car.turns = people->routes.items[people->stages.items[car.stage].route + ++car.word];
	car.exit_s = now_s + road->free_s;
	road->vacant--;
	t->results.counts.entries++;
	t->results.counts.checksum += (uint64_t)now_s * t->position[link];
	if (road->holds_end)
		join_queue(t, link, car, now_s);
	else
		PUSH(&t->results.notes, (struct note){ CAR_ENTERS, t->city.tiling.block_of_link[link], link, 0, car });
}

/* Returns whether the buffer is empty; if not, its first car blocks those behind. */
static inline bool drain(struct traffic *t, struct fork fork, uint32_t link, int32_t now_s)
{
	struct road *road = &t->roads[link];

	do {
		struct car car = *road_car(road, road->head);
		uint32_t next = route_take_turn(&car.turns, fork);

		if (t->roads[next].vacant <= 0) {
			if (now_s - road->moved_s <= t->city.rules.stuck_s)
				return false;
			t->results.counts.forced++;
		}
		road->head++;
		road->moved_s = now_s;
		road->stamp_s = now_s - 1;
		if (t->city.times || t->city.keeps_moves)
			record(t, car, link, next, now_s);
		enter(t, next, car, now_s);
	} while (road->head != road->gate);
	return true;
}

static void sort_by_id(const uint32_t *id_rank, uint32_t *links, uint32_t count)
{
	for (uint32_t i = 1; i < count; i++) {
		uint32_t link = links[i], at = i;

		for (; at > 0 && id_rank[links[at - 1]] > id_rank[link]; at--)
			links[at] = links[at - 1];
		links[at] = link;
	}
}

/* Put the links in the order of their turns, which are drawn with chances in proportion to capacity. */
static void draw_turns(const struct traffic *t, uint32_t node, uint32_t *links, uint32_t count, int32_t now_s)
{
	const struct link *described = t->net->links.items;
	uint64_t key = mix(mix(t->city.rules.seed) + node) + ((uint64_t)now_s << 8);

	sort_by_id(t->id_rank, links, count);
	for (uint32_t draw = 0; draw + 1 < count; draw++) {
		double total = 0, sum = described[links[draw]].capacity;
		uint32_t pick = draw;

		for (uint32_t i = draw; i < count; i++)
			total += described[links[i]].capacity;
		double drawn = (double)(mix(key + draw) >> 11) * 0x1p-53 * total;

		while (sum < drawn && pick + 1 < count)
			sum += described[links[++pick]].capacity;
		for (uint32_t winner = links[pick]; pick > draw; pick--) {
			links[pick] = links[pick - 1];
			links[pick - 1] = winner;
		}
	}
}

void cross_junctions(struct traffic *t, int32_t now_s)
{
	uint32_t *nodes = t->busy_nodes.items;
	size_t still_busy = 0;

	for (size_t i = 0, count = t->busy_nodes.count; i < count; i++) {
		struct junction *junction = &t->junctions[nodes[i]];
		uint32_t *links = t->ready + junction->first_in, ready_count = junction->ready_count, blocked = 0;
		struct fork fork = junction_fork(junction);

		if (ready_count > 1)
			draw_turns(t, nodes[i], links, ready_count, now_s);
		for (uint32_t k = 0; k < ready_count; k++)
			if (!drain(t, fork, links[k], now_s))
				links[blocked++] = links[k];
		t->results.loads[junction->block].work += ready_count;
		junction->ready_count = blocked;
		nodes[still_busy] = nodes[i];
		still_busy += blocked > 0;
	}
	t->busy_nodes.count = still_busy;
}
