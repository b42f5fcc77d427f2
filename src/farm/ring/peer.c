/* A peer's life. */
#include "ring/peer.h"
#include "base/progress.h"
#include "par/nap.h"
#include "par/stop.h"
#include <stdio.h>

#define FAREWELL_S 0.05
#define LONGEST_HEARING_S 0.01

static void hear_member(struct peer *peer, int kind, struct unpack *message)
{
	uint64_t sender = unpack_u64(message);
	struct member *member = member_with(&peer->members, sender, false);

	if (kind == MSG_TOKEN)
		token_take(peer, sender, message);
	else if (kind == MSG_FACTS)
		runs_learn_all(peer, message);
	else if (kind == MSG_BEG && member)
		toil_lend(peer, member, message);
	else if (kind == MSG_LOAN && member)
		toil_borrow(peer, member, message);
}

/* Not for long, so that a flood of tasks does not keep the token waiting. */
static void hear(struct peer *peer)
{
	double until_s = clock_s() + LONGEST_HEARING_S;
	struct unpack message;
	uint64_t route;

	for (int kind; clock_s() < until_s && (kind = post_receive(peer->socket, &route, &message));) {
		struct board *hosted = hosted_at(peer, route);

		if (kind == MSG_PING)
			link_answer_ping(peer->socket, route, hosted, &message);
		if (hosted)
			hosting_hear(peer, hosted, kind, &message);
		else if (kind == MSG_CLIENT)
			hosting_begin(peer, route, &message);
		else if (kind >= MSG_STATUS)
			peer_answer(peer, route, kind, &message);
		else if (kind >= MSG_TOKEN)
			hear_member(peer, kind, &message);
	}
}

/* When it is we who stood still, the others' silence says nothing. */
static void excuse_silence(struct peer *peer, double now_s)
{
	for (size_t i = 0; i < peer->members.live.count; i++)
		peer->members.live.items[i]->heard_s = now_s;
	for (size_t i = 0; i < peer->boards.count; i++)
		if (peer->boards.items[i]->hosted_until_s)
			peer->boards.items[i]->hosted_until_s = lease_end(peer, now_s);
	peer->settled_s = now_s + SPREAD_S;
}

static int save(struct peer *peer, struct error *e)
{
	for (size_t i = 0; i < peer->boards.count; i++)
		if (journal_flush(&peer->boards.items[i]->journal, e))
			return -1;
	return 0;
}

static int live(struct peer *peer, struct error *e)
{
	for (double tick_s = clock_s(); !peer->stopping && !stop_requested();) {
		if (clock_s() - tick_s > peer->options->patience_s / 2)
			excuse_silence(peer, tick_s = clock_s());
		hear(peer);
		hosting_spread_news(peer);
		toil_report(peer);

		double now_s = clock_s();

		if (now_s >= tick_s) {
			peer_review_members(peer, now_s);
			hosting_review(peer, now_s);
			runs_review(peer, now_s);
		}
		toil_fill_slots(peer, now_s);
		if (save(peer, e))
			return -1;
		tenants_prepare_wait(&peer->tenants);
		if (now_s >= tick_s) {
			token_pass(peer, now_s);
			tick_s = now_s + TICK_S;
		}
		post_wait(peer->socket, peer->tenants.watch.items, peer->tenants.watch.count, tick_s - clock_s());
	}
	return 0;
}

static int move_in(struct peer *peer, struct error *e)
{
	const struct ring_options *options = peer->options;

	peer->home = path_of("%s/peers/%s", options->folder, options->name);
	if (post_start(options->folder, true, e) || private_folder(path_of("%s/peers", options->folder).text, e) ||
	    private_folder(peer->home.text, e))
		return -1;

	int locked = private_lock(peer->home.text, e);

	if (!locked)
		return error_set(e, "%s: a peer named %s is running already; give another --name", options->folder,
				 options->name);
	return locked < 0 ? -1 : runs_load(peer, e);
}

static int join(struct peer *peer, struct error *e)
{
	struct member *self = peer->members.self = member_with(&peer->members, random_name(), true);
	struct path address;

	peer->socket = post_listen(peer->options->address, path_of("%s/address", peer->home.text).text, &address, e);
	if (!peer->socket)
		return -1;
	snprintf(self->name, sizeof self->name, "%s", peer->options->name);
	snprintf(self->address, sizeof self->address, "%.*s", ADDRESS_SIZE - 1, address.text);
	self->slots = peer->tenants.slots = (int)peer->options->slots;
	peer->members.random = random_stream(self->id, 0);
	peer->settled_s = clock_s() + SPREAD_S;
	peer_review_members(peer, clock_s());
	return 0;
}

int peer_serve(const struct ring_options *options, struct error *e)
{
	struct peer peer = { .options = options };

	stop_catch();
	if (move_in(&peer, e) || join(&peer, e))
		return -1;

	int status = live(&peer, e);

	peer.stopping = true;
	tenants_close(&peer.tenants);
	members_broadcast(&peer.members, token_make(&peer));
	nap_s(FAREWELL_S);
	members_hang_up(&peer.members);
	post_close(peer.socket, true);
	post_end();
	return status;
}
