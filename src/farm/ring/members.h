/* The peers that we know of, in the order of the ring, and our lines to them. */
#pragma once
#include "math/random.h"
#include "net/post.h"

enum { PEER_NAME_SIZE = 65, ADDRESS_SIZE = 24 };

/* A peer that is started again is a new member. */
struct member {
	uint64_t id;
	uint64_t beat;      /* which rises with each card that it writes */
	struct buffer card; /* its latest, to pass on */
	char name[PEER_NAME_SIZE], address[ADDRESS_SIZE];
	int slots, busy; /* no slots once it has left */
	double heard_s;
	bool is_live;

	bool has_spare;        /* by its own word */
	double hinted_until_s; /* or since it has just got a task */
	double push_from_s;
};

struct line {
	char *address;
	struct socket *socket;
	double opened_s;
};

struct members {
	struct member *self;
	ARRAY(struct member *) all, live;
	ARRAY(struct line) lines;
	size_t chord;
	struct random random;
};

/* With "add" it is made if need be, and is not yet live. */
struct member *member_with(struct members *, uint64_t id, bool add);

/* Decide who is live.  Returns whether that changed. */
bool members_review(struct members *, double heard_since_s);

int members_slots(const struct members *);
bool members_have_address(const struct members *, const char *address);

/* The next in the ring; and by turns the one 2, 4, 8... ahead.  Either may be NULL. */
struct member *members_successor(const struct members *);
struct member *members_next_chord(struct members *);

/*
 * The one who runs a task or lends it out.  It is chosen by highest random weight (Thaler and Ravishankar 1998), in
 * proportion to slots, so that a join or a death moves only that peer's share.
 */
struct member *members_owner(const struct members *, uint64_t run, uint64_t handle);
bool members_own_task(const struct members *, uint64_t run, uint64_t handle);

/* These never wait, and may lose the message. */
void members_send(struct members *, const char *address, const struct buffer *message);
void members_broadcast(struct members *, const struct buffer *message);

/* Close the lines to addresses where nobody lives; or all, to leave. */
void members_prune(struct members *, double opened_before_s);
void members_hang_up(struct members *);
