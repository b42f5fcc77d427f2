/*
 * Whom a rank asks for tasks, and for how many: task stealing after Dorofeeva, Arora, Typel, Poghosyan, Sanders and
 * Streit.  Each rank's share has a cursor, and a claim adds to it; the owner claims as others do.
 * Nothing is ever put back, so a share once seen empty stays so.  No messages here: real and simulated runs share it.
 */
#pragma once
#include "run/settings.h"
#include "steal/shares.h"

/* Items of a rank's share, from next to before end. */
struct haul {
	int rank;
	uint64_t next, end;
};

struct thief {
	const struct shares *shares;
	int self, slots;
	enum steal_policy policy;
	const int *neighbours; /* on the same host, who are asked first */
	int neighbour_count, place;

	int victim; /* -1 when none is left */
	int64_t step;
	uint64_t offset, stride; /* of the walk over all ranks */
	uint64_t left, taken;    /* at the victim, when last seen; and from it so far */
	double typical_s;
	struct haul hauls[2];
};

/* With the fields before victim filled in. */
void thief_start(struct thief *, uint64_t seed);

/* How many to claim from the victim now, when there is room to start that many; often 0. */
uint64_t thief_wants(const struct thief *, int room);

/* The claim found the victim's cursor at this value. */
void thief_receive(struct thief *, uint64_t claimed, uint64_t cursor);

/* Go on to the next victim. */
void thief_pass(struct thief *);

/* The next position that it holds, if any. */
bool thief_take(struct thief *, uint64_t *position, bool *stolen);
void thief_note_time(struct thief *, double task_s);
uint64_t thief_stock(const struct thief *);
