/*
 * The queue model of MATSim's QSim, on some blocks of the city.  It knows nothing of threads or ranks: what concerns
 * other blocks becomes notes, which must reach those who hold them before the next step.
 */
#pragma once
#include "people/people.h"
#include "routing/link_times.h"
#include "space/road_tiling.h"

struct traffic_rules {
	double flow_factor, storage_factor;
	int64_t stuck_s, end_s, seed;
};

/* What all who hold blocks share.  Each writes only the records of its own blocks. */
struct city {
	const struct population *people;
	struct traffic_rules rules;
	struct tiling tiling;
	int32_t *arrivals;        /* by stage: when a car brought its agent there, plus one; else 0 */
	struct link_times *times; /* or NULL */
	bool keeps_moves;
};

struct car {
	uint64_t turns; /* what is left of its route's present word */
	uint32_t stage;
	union {
		struct {
			uint32_t exit_s : 20, word : 12;
		};
		uint32_t exit_and_word;
	};
};

struct note {
	enum { CAR_ENTERS, PLACES_FREED, DEPARTURE_BOOKED } kind;
	uint32_t block, link;
	int32_t amount; /* of places; or the time of the departure */
	struct car car;
};
typedef ARRAY(struct note) note_list;

/* A car that passes from one link to the next, or enters traffic from NO_LINK. */
struct car_move {
	int32_t time_s;
	uint32_t stage, from_link, link;
};
typedef ARRAY(struct car_move) move_list;

/* These add up over all blocks. */
struct traffic_counts {
	int64_t entries, forced, under_way;
	uint64_t checksum;
};

/* Work is counted in about the time of one link entry. */
struct block_load {
	int64_t work, bookings;
};

struct traffic_results {
	note_list notes;
	move_list moves;
	struct traffic_counts counts;
	struct block_load *loads; /* by block */
};

struct traffic;

/* held is by block, and is copied. */
struct traffic *traffic_create(const struct city *, const bool *held);
void traffic_free(struct traffic *);
struct traffic_results *traffic_results(struct traffic *);

/* Start the day of these persons, as far as they set out in our blocks. */
void traffic_wake(struct traffic *, size_t first_person, size_t end_person);

/* One second.  No capacity may change before steady_until_s. */
void traffic_step(struct traffic *, int32_t time_s, int32_t steady_until_s);
void traffic_take_notes(struct traffic *, const struct note *, size_t count, int32_t next_s);

/* The first second, from that one on, in which someone here sets out; or NEVER. */
int32_t traffic_next_departure_s(const struct traffic *, int32_t from_s);

/* The rest are for between steps, when all notes have been taken. */
void traffic_restrict(struct traffic *, uint32_t link, double factor, int32_t next_s);

/* Count the cars still on the road into the link times. */
void traffic_close_times(struct traffic *);

/* Append the state of each held block to parcels[block], unless that is NULL. */
void traffic_pack(const struct traffic *, struct buffer *const *parcels, int32_t next_s);

/* Forget the blocks that are no longer held.  Those that are newly held must then be unpacked. */
void traffic_hold(struct traffic *, const bool *held, int32_t next_s);

/* Take from a parcel what belongs to our blocks. */
void traffic_unpack(struct traffic *, const void *parcel, size_t size, int32_t next_s);
