/* A peer's state, and its parts. */
#pragma once
#include "net/link.h"
#include "net/tenants.h"
#include "ring/board.h"
#include "ring/members.h"
#include "ring/ring.h"

/* The token moves once a tick, and news reaches everyone within a few. */
#define TICK_S 0.1
#define SPREAD_S (5 * TICK_S)
enum { BATCH_BYTES = 4 << 20 };

struct peer {
	const struct ring_options *options;
	struct path home;
	struct socket *socket;
	struct members members;
	struct tenants tenants;
	ARRAY(struct board *) boards;
	ARRAY(uint64_t) dropped;

	double settled_s; /* until then, we and the others are still getting to know each other */
	text_list contacts;
	double contacts_from_s, contacts_interval_s;

	struct buffer news; /* facts from our launchers, for everyone */
	size_t turn;        /* among the boards */
	double begging_until_s;
	uint64_t newest_run, newest_handle; /* of the task last learnt */
	bool stopping;
};

static inline double lease_end(const struct peer *peer, double now_s)
{
	return now_s + peer->options->patience_s;
}

/* runs.c: the boards. */
int runs_load(struct peer *, struct error *e);
struct board *run_named(const struct peer *, uint64_t name);
bool run_was_dropped(const struct peer *, uint64_t name);
struct path run_file(const struct peer *, uint64_t name, const char *ending);
bool runs_learn(struct peer *, const struct fact *);
void runs_learn_all(struct peer *, struct unpack *facts);
void run_forget(struct peer *, struct board *);
void runs_review(struct peer *, double now_s);

/* token.c: who is there, what they run, and what is done. */
struct buffer *peer_message(const struct peer *, int kind);
struct buffer *token_make(struct peer *);
void token_pass(struct peer *, double now_s);
void token_take(struct peer *, uint64_t sender, struct unpack *token);
void peer_review_members(struct peer *, double now_s);

/* toil.c: running tasks, our own and then borrowed ones. */
bool toil_has_spare(struct peer *, double now_s);
void toil_fill_slots(struct peer *, double now_s);
void toil_report(struct peer *);
void toil_lend(struct peer *, const struct member *, struct unpack *plea);
void toil_borrow(struct peer *, struct member *, struct unpack *loan);

/* hosting.c: the launchers that are connected to us. */
struct board *hosted_at(const struct peer *, uint64_t route);
void hosting_begin(struct peer *, uint64_t route, struct unpack *introduction);
void hosting_hear(struct peer *, struct board *, int kind, struct unpack *message);
void hosting_deliver(struct peer *, struct board *, const struct fact *result);
void hosting_announce(struct peer *, const struct fact *);
void hosting_spread_news(struct peer *);
void hosting_review(struct peer *, double now_s);

/* answers.c: for ringrun's other commands. */
void peer_answer(struct peer *, uint64_t route, int kind, struct unpack *question);
