/* Inside the queue model. */
#pragma once
#include "traffic/traffic.h"

enum { WHEEL_S = 256, SETS_OUT = (1 << 20) - 1 /* the exit_s of a car on its first link */ };

/* A link, in one cache line.  Its ring holds the buffer from head to gate, and the queue from gate to tail. */
struct road {
	double credit, flow;
	struct car *ring;
	uint32_t head, gate, tail, mask;
	int32_t stamp_s, moved_s;
	int32_t due_s;  /* when the wheel next visits it */
	int32_t vacant; /* places; kept by whoever holds its start */
	uint32_t to;
	uint32_t free_s : 20, holds_start : 1, holds_end : 1, has_waiting : 1;
};
_Static_assert(sizeof(struct road) <= 64, "a road fills one cache line");

/* The cars that wait to enter traffic at a link. */
struct kerb {
	ARRAY(struct car) cars;
	uint32_t gone, newcomers; /* at the front, and at the back */
};

struct junction {
	uint32_t first_out, first_in, block;
	uint32_t ready_count : 27, bits : 5; /* its links with cars in their buffers are at ready[first_in] */
};

struct booking {
	uint32_t stage, link;
};
typedef ARRAY(struct booking) booking_list;
typedef ARRAY(uint32_t) number_list;

struct traffic {
	struct city city;
	const struct network *net;
	struct traffic_results results;
	bool *held;

	struct road *roads;
	struct kerb *kerbs;
	struct junction *junctions;
	uint32_t *ready;
	uint32_t *position; /* by link, from 1 */
	uint32_t *id_rank;  /* by link: its place, by id, among those that end at its node */

	number_list wheel[WHEEL_S]; /* links to visit, by second; stale entries are told by due_s */
	number_list busy_nodes, crowded_kerbs;
	booking_list *calendar; /* by second */
	booking_list arrivals;  /* of this step */
};

static inline struct car *road_car(const struct road *road, uint32_t at)
{
	return &road->ring[at & road->mask];
}

/* As one word: assigning bit-fields would first read the slot, and wait for it to come into the cache. */
static inline void put_car(const struct road *road, uint32_t at, struct car car)
{
	struct car *slot = road_car(road, at);

	slot->turns = car.turns;
	slot->stage = car.stage;
	slot->exit_and_word = car.exit_and_word;
}

void road_widen(struct road *, uint32_t more_cars);

static inline void road_make_room(struct road *road, uint32_t more_cars)
{
	if (!road->ring || road->tail - road->head + more_cars > road->mask + 1)
		road_widen(road, more_cars);
}

/* A visit that comes too early does no harm, so the wheel need not span a slow link. */
static inline void visit_at(struct traffic *t, uint32_t link, int32_t time_s, int32_t now_s)
{
	time_s = time_s - now_s < WHEEL_S ? time_s : now_s + WHEEL_S - 1;
	if (time_s < t->roads[link].due_s) {
		t->roads[link].due_s = time_s;
		PUSH(&t->wheel[(uint32_t)time_s % WHEEL_S], link);
	}
}

static inline void join_queue(struct traffic *t, uint32_t link, struct car car, int32_t now_s)
{
	struct road *road = &t->roads[link];

	road_make_room(road, 1);
	if (road->gate == road->tail)
		visit_at(t, link, car.exit_s, now_s);
	put_car(road, road->tail++, car);
}

static inline struct fork junction_fork(const struct junction *junction)
{
	return (struct fork){ .first_out = junction->first_out, .bits = junction->bits };
}

/* For a link whose buffer was empty. */
static inline void mark_ready(struct traffic *t, uint32_t link)
{
	uint32_t node = t->roads[link].to;
	struct junction *junction = &t->junctions[node];

	if (!junction->ready_count)
		PUSH(&t->busy_nodes, node);
	t->ready[junction->first_in + junction->ready_count++] = link;
}

void book_departure(struct traffic *, struct booking, int32_t time_s);

/* The three phases of a step, in order, and what follows for those who arrived in the last. */
void end_activities(struct traffic *, int32_t now_s);
void cross_junctions(struct traffic *, int32_t now_s);
void move_along_links(struct traffic *, int32_t now_s, int32_t steady_until_s);
void begin_activities(struct traffic *, int32_t now_s);
