#include "traffic/traffic_state.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double car_length_m = 7.5;

static double flow_per_s(const struct traffic *t, uint32_t link)
{
	return t->net->links.items[link].capacity / t->net->capacity_period_s * t->city.rules.flow_factor;
}

static struct road empty_road(const struct traffic *t, uint32_t i)
{
	const struct link *link = &t->net->links.items[i];
	double flow = flow_per_s(t, i),
	       room = link->length_m * link->lanes / car_length_m * t->city.rules.storage_factor;

	room = fmax(fmax(room, flow), link->length_m / link->speed_m_s * flow);
	return (struct road){ .credit = flow,
			      .flow = flow,
			      .due_s = NEVER,
			      .vacant = (int32_t)fmin(ceil(room), 1 << 30),
			      .to = link->to,
			      .free_s = link_free_s(link) };
}

static int by_link_id(const void *left, const void *right, void *names)
{
	return strcmp(((const char **)names)[*(const uint32_t *)left],
		      ((const char **)names)[*(const uint32_t *)right]);
}

static void lay_junction(struct traffic *t, uint32_t node)
{
	const struct network *net = t->net;
	uint32_t first = net->first_in[node], count = net->first_in[node + 1] - first;
	uint32_t *in = memcpy(t->ready + first, net->in + first, count * sizeof *in);

	qsort_r(in, count, sizeof *in, by_link_id, net->link_names);
	for (uint32_t i = 0; i < count; i++)
		t->id_rank[in[i]] = i;
	t->junctions[node] = (struct junction){ net->first_out[node], first, t->city.tiling.block_of_node[node], 0,
						count ? net->forks[*in].bits : 0 };
}

struct traffic *traffic_create(const struct city *city, const bool *held)
{
	const struct network *net = city->people->net;
	size_t links = net->links.count;
	struct traffic *t = alloc_aligned(1, sizeof *t);

	*t = (struct traffic){ .city = *city,
			       .net = net,
			       .results.loads = alloc_aligned(city->tiling.count, sizeof(struct block_load)),
			       .held = NEW(bool, city->tiling.count),
			       .roads = alloc_aligned(links, sizeof *t->roads),
			       .kerbs = alloc_aligned(links, sizeof *t->kerbs),
			       .junctions = alloc_aligned(net->nodes.count, sizeof *t->junctions),
			       .ready = NEW(uint32_t, links),
			       .position = NEW(uint32_t, links),
			       .id_rank = NEW(uint32_t, links),
			       .calendar = NEW(booking_list, city->rules.end_s + 1) };
	for (uint32_t link = 0; link < links; link++) {
		t->roads[link] = empty_road(t, link);
		t->position[link] = net->links.items[link].position + 1;
	}
	for (uint32_t node = 0; node < net->nodes.count; node++)
		lay_junction(t, node);
	traffic_hold(t, held, (int32_t)city->rules.end_s + 1);
	return t;
}

void traffic_free(struct traffic *t)
{
	for (size_t link = 0; link < t->net->links.count; link++) {
		free(t->roads[link].ring);
		free(t->kerbs[link].cars.items);
	}
	for (int64_t time_s = 0; time_s <= t->city.rules.end_s; time_s++)
		free(t->calendar[time_s].items);
	for (int slot = 0; slot < WHEEL_S; slot++)
		free(t->wheel[slot].items);
	void *arrays[] = { t->results.notes.items,
			   t->results.moves.items,
			   t->results.loads,
			   t->held,
			   t->roads,
			   t->kerbs,
			   t->junctions,
			   t->ready,
			   t->position,
			   t->id_rank,
			   t->busy_nodes.items,
			   t->crowded_kerbs.items,
			   t->calendar,
			   t->arrivals.items,
			   t };

	for (size_t i = 0; i < COUNT_OF(arrays); i++)
		free(arrays[i]);
}

struct traffic_results *traffic_results(struct traffic *t)
{
	return &t->results;
}

void road_widen(struct road *road, uint32_t more_cars)
{
	size_t size = 4;

	while (size < (size_t)(road->tail - road->head) + more_cars)
		size *= 2;
	struct car *ring = alloc_resize(NULL, size, sizeof *ring);

	for (uint32_t at = road->head; at != road->tail; at++)
		ring[at & (size - 1)] = *road_car(road, at);
	free(road->ring);
	road->ring = ring;
	road->mask = size - 1;
}

void traffic_step(struct traffic *t, int32_t time_s, int32_t steady_until_s)
{
	if (t->calendar[time_s].count)
		end_activities(t, time_s);
	cross_junctions(t, time_s);
	move_along_links(t, time_s, steady_until_s);
	if (t->arrivals.count)
		begin_activities(t, time_s);
}

void traffic_take_notes(struct traffic *t, const struct note *notes, size_t count, int32_t next_s)
{
	for (size_t i = 0; i < count; i++) {
		const struct note *note = &notes[i];

		if (note->kind == CAR_ENTERS)
			join_queue(t, note->link, note->car, next_s);
		else if (note->kind == PLACES_FREED)
			t->roads[note->link].vacant += note->amount;
		else
			book_departure(t, (struct booking){ note->car.stage, note->link }, note->amount);
	}
}

int32_t traffic_next_departure_s(const struct traffic *t, int32_t from_s)
{
	for (int32_t time_s = from_s; time_s <= t->city.rules.end_s; time_s++)
		if (t->calendar[time_s].count)
			return time_s;
	return NEVER;
}

void traffic_restrict(struct traffic *t, uint32_t link, double factor, int32_t next_s)
{
	struct road *road = &t->roads[link];
	double flow = flow_per_s(t, link) * factor;

	if (flow == road->flow)
		return;
	/* A closed link has earned no credit meanwhile. */
	if (road->flow == 0)
		road->stamp_s = next_s - 1;
	road->flow = flow;
	road->credit = fmin(road->credit, flow);
}

void traffic_close_times(struct traffic *t)
{
	int32_t end_s = (int32_t)t->city.rules.end_s + 1;

	for (uint32_t link = 0; link < t->net->links.count; link++) {
		const struct road *road = &t->roads[link];

		for (uint32_t at = road->head; at != road->tail; at++) {
			int32_t exit_s = road_car(road, at)->exit_s, entered_s = exit_s - road->free_s;

			if (exit_s != SETS_OUT)
				link_times_add(t->city.times, link, entered_s,
					       (exit_s < end_s ? end_s : exit_s + 1) - entered_s);
		}
	}
}
