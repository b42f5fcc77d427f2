/* The state of blocks as bytes, for another holder or a checkpoint.  It names links, so any tiling can read it. */
#include "io/pack.h"
#include "traffic/traffic_state.h"
#include <stdlib.h>
#include <string.h>

enum item { LINK_START, LINK_END, DEPARTURE };

static uint32_t start_block(const struct traffic *t, uint32_t link)
{
	return t->city.tiling.block_of_node[t->net->links.items[link].from];
}

static void pack_item(struct buffer *parcel, enum item item, uint32_t link)
{
	pack_varint(parcel, item);
	pack_varint(parcel, link);
}

static void pack_link_end(const struct traffic *t, uint32_t link, struct buffer *parcel)
{
	const struct road *road = &t->roads[link];
	const struct kerb *kerb = &t->kerbs[link];

	pack_item(parcel, LINK_END, link);
	pack_real(parcel, road->credit);
	pack_u32(parcel, road->stamp_s);
	pack_u32(parcel, road->moved_s);
	pack_varint(parcel, road->gate - road->head);
	pack_varint(parcel, road->tail - road->head);
	pack_varint(parcel, kerb->cars.count - kerb->gone);
	for (uint32_t at = road->head; at != road->tail; at++)
		buffer_append(parcel, road_car(road, at), sizeof(struct car));
	for (size_t i = kerb->gone; i < kerb->cars.count; i++)
		buffer_append(parcel, &kerb->cars.items[i], sizeof(struct car));
}

void traffic_pack(const struct traffic *t, struct buffer *const *parcels, int32_t next_s)
{
	const uint32_t *block_of_link = t->city.tiling.block_of_link;
	struct buffer *parcel;

	for (uint32_t link = 0; link < t->net->links.count; link++) {
		if (t->roads[link].holds_start && (parcel = parcels[start_block(t, link)])) {
			pack_item(parcel, LINK_START, link);
			pack_u32(parcel, t->roads[link].vacant);
		}
		if (t->roads[link].holds_end && (parcel = parcels[block_of_link[link]]))
			pack_link_end(t, link, parcel);
	}
	for (int32_t time_s = next_s; time_s <= t->city.rules.end_s; time_s++)
		for (size_t i = 0; i < t->calendar[time_s].count; i++) {
			struct booking booking = t->calendar[time_s].items[i];

			if ((parcel = parcels[block_of_link[booking.link]])) {
				pack_item(parcel, DEPARTURE, booking.link);
				pack_varint(parcel, booking.stage);
				pack_varint(parcel, time_s);
			}
		}
}

static void forget_link_end(struct traffic *t, uint32_t link)
{
	struct road *road = &t->roads[link];

	road->head = road->gate = road->tail = 0;
	road->due_s = NEVER;
	road->has_waiting = false;
	t->kerbs[link].cars.count = t->kerbs[link].gone = 0;
	t->junctions[road->to].ready_count = 0;
}

static void forget_departures(struct traffic *t, booking_list *due)
{
	size_t kept = 0;

	for (size_t i = 0; i < due->count; i++) {
		due->items[kept] = due->items[i];
		kept += t->held[t->city.tiling.block_of_link[due->items[i].link]];
	}
	due->count = kept;
}

void traffic_hold(struct traffic *t, const bool *held, int32_t next_s)
{
	bool loses_any = false;
	size_t still_busy = 0;

	for (uint32_t block = 0; block < t->city.tiling.count; block++) {
		loses_any |= t->held[block] && !held[block];
		t->results.loads[block].bookings *= held[block];
		t->held[block] = held[block];
	}
	for (uint32_t link = 0; link < t->net->links.count; link++) {
		struct road *road = &t->roads[link];
		bool holds_end = held[t->city.tiling.block_of_link[link]];

		if (road->holds_end && !holds_end)
			forget_link_end(t, link);
		road->holds_end = holds_end;
		road->holds_start = held[start_block(t, link)];
	}
	for (size_t i = 0; i < t->busy_nodes.count; i++)
		if (t->junctions[t->busy_nodes.items[i]].ready_count)
			t->busy_nodes.items[still_busy++] = t->busy_nodes.items[i];
	t->busy_nodes.count = still_busy;
	for (int32_t time_s = next_s; loses_any && time_s <= t->city.rules.end_s; time_s++)
		if (t->calendar[time_s].count)
			forget_departures(t, &t->calendar[time_s]);
}

static void unpack_link_end(struct traffic *t, uint32_t link, struct unpack *u, int32_t next_s)
{
	struct road *road = &t->roads[link];
	struct kerb *kerb = &t->kerbs[link];
	double credit = unpack_real(u);
	int32_t stamp_s = (int32_t)unpack_u32(u), moved_s = (int32_t)unpack_u32(u);
	uint32_t buffered = unpack_varint(u), driving = unpack_varint(u), waiting = unpack_varint(u);
	const char *cars = unpack_bytes(u, ((size_t)driving + waiting) * sizeof(struct car));

	if (!road->holds_end || !cars)
		return;
	road->credit = credit;
	road->stamp_s = stamp_s;
	road->moved_s = moved_s;
	if (driving) {
		road_make_room(road, driving);
		memcpy(road->ring, cars, driving * sizeof(struct car));
	}
	road->gate = buffered;
	road->tail = driving;
	if ((road->has_waiting = waiting > 0)) {
		RESERVE(&kerb->cars, waiting);
		memcpy(kerb->cars.items, cars + driving * sizeof(struct car), waiting * sizeof(struct car));
	}
	kerb->cars.count = waiting;
	if (buffered)
		mark_ready(t, link);
	if (waiting || driving > buffered)
		visit_at(t, link, next_s, next_s);
}

void traffic_unpack(struct traffic *t, const void *parcel, size_t size, int32_t next_s)
{
	for (struct unpack u = unpack_start(parcel, size); u.at < u.end && !u.failed;) {
		enum item item = unpack_varint(&u);
		uint32_t link = unpack_varint(&u);

		if (item == LINK_END) {
			unpack_link_end(t, link, &u, next_s);
		} else if (item == LINK_START) {
			t->roads[link].vacant = (int32_t)unpack_u32(&u);
		} else {
			uint32_t stage = unpack_varint(&u), time_s = unpack_varint(&u);

			if (t->roads[link].holds_end)
				book_departure(t, (struct booking){ stage, link }, (int32_t)time_s);
		}
	}
}
