/* The binder's state.  None of it is precious: clients and pilots tell a new binder all that it needs. */
#pragma once
#include "net/link.h"
#include "pool/batch.h"

struct errand {
	struct errand *next;
	uint64_t client, handle;
	struct buffer task; /* empty while we know of it only from its pilot */
	double needs_s;     /* as far as earlier tries show */
	double started_s;
	bool had_fresh_pilot;
	int cuts;
};

struct patron {
	uint64_t name, route;
	double heard_s, served_s;
	struct buffer setup;
	struct errand *first, *last;
	int queued, running, told_slots;
	uint64_t done, misfits;
	double long_task_s; /* the longest of late */
};

struct berth {
	uint64_t name, route;
	char job[JOB_TAG_SIZE], host[64]; /* no job if it was started by hand */
	int slots;
	double heard_s, lifetime_s, end_s, fresh_until_s;
	bool dismissed;
	ARRAY(struct errand *) errands;
	ARRAY(uint64_t) clients; /* whose setup it has */
	uint64_t done;
};

struct binder {
	const struct pool_options *options;
	struct socket *socket;
	ARRAY(struct patron) clients;
	ARRAY(struct berth) pilots;
	struct batch batch;

	/* After a crash, clients are heard first, then pilots, and only then is anything given out. */
	double pilots_from_s, dealing_from_s;

	int recent_demand; /* in slots */
	double recent_until_s, submit_from_s;
	int failures; /* in a row */
	bool proven;  /* a pilot has joined since the last one */
};

enum departure { LEFT_IN_TIME, LEFT_AT_END_OF_LIFE, LEFT_UNASKED };

/* roster.c: who is there.  Pointers last until one comes or goes. */
struct patron *client_named(struct binder *, uint64_t name);
struct patron *client_at(struct binder *, uint64_t route);
struct berth *pilot_at(struct binder *, uint64_t route);
void client_arrives(struct binder *, uint64_t route, struct unpack *introduction);
void client_departs(struct binder *, struct patron *, const char *refusal);
void pilot_arrives(struct binder *, uint64_t route, struct unpack *introduction);
void pilot_departs(struct binder *, struct berth *, enum departure);
void pilot_dismiss(struct binder *, struct berth *);

/* Drop those who have gone silent, and tell the others what has changed. */
void roster_review(struct binder *, double now_s);
void roster_describe(struct binder *, struct buffer *table);

/* errands.c: which task runs where. */
void errand_queue(struct binder *, struct patron *, struct unpack *message, bool again);
void errand_found(struct binder *, struct berth *, uint64_t client, uint64_t handle);
void errand_done(struct binder *, struct berth *, struct unpack *message);
void errands_recall(struct binder *, struct berth *, enum departure);
void errands_discard(struct patron *);
void errands_forget(struct binder *, struct berth *, size_t client_at);
void errands_deal(struct binder *, double now_s);

/* sizing.c: how many pilots there are.  Returns whether it has more to do at once. */
bool pool_resize(struct binder *, double now_s);
