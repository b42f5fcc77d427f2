#include "base/progress.h"
#include "ring/peer.h"

struct board *hosted_at(const struct peer *peer, uint64_t route)
{
	for (size_t i = 0; i < peer->boards.count; i++)
		if (peer->boards.items[i]->route == route)
			return peer->boards.items[i];
	return NULL;
}

void hosting_spread_news(struct peer *peer)
{
	if (!peer->news.size)
		return;

	struct buffer *message = peer_message(peer, MSG_FACTS);

	buffer_append(message, peer->news.data, peer->news.size);
	members_broadcast(&peer->members, message);
	buffer_clear(&peer->news);
}

void hosting_announce(struct peer *peer, const struct fact *fact)
{
	if (runs_learn(peer, fact))
		fact_pack(&peer->news, fact);
	if (peer->news.size >= BATCH_BYTES)
		hosting_spread_news(peer);
}

/* Our card says which runs we host, and the others should not wait for the token to hear of a change. */
static void set_route(struct peer *peer, struct board *board, uint64_t route)
{
	board->route = route;
	board->host = route ? peer->members.self->id : 0;
	board->hosted_until_s = 0;
	board->heard_s = clock_s();
	board->told_slots = 0;
	hosting_spread_news(peer);
	members_broadcast(&peer->members, token_make(peer));
}

static void offer_slots(struct peer *peer, struct board *board)
{
	int slots = members_slots(&peer->members);

	if (slots == board->told_slots || clock_s() < peer->settled_s)
		return;

	struct buffer *message = post_message(MSG_WELCOME);

	pack_varint(message, board->told_slots = slots);
	pack_real(message, DEFAULT_PATIENCE_S);
	post_send(peer->socket, board->route, message);
}

void hosting_begin(struct peer *peer, uint64_t route, struct unpack *introduction)
{
	uint64_t name = unpack_u64(introduction);

	hosting_announce(peer, &(struct fact){ .kind = FACT_SETUP, .run = name, .body = *introduction });

	struct board *board = run_named(peer, name);

	if (!board) {
		link_refuse(peer->socket, route, "the run was dropped");
		return;
	}
	set_route(peer, board, route);
	offer_slots(peer, board);
}

void hosting_deliver(struct peer *peer, struct board *board, const struct fact *result)
{
	if (!board->route || result->kind != FACT_RESULT || !board->squares.items[result->handle].is_wanted)
		return;

	struct buffer *message = post_message(MSG_RESULT);

	pack_varint(message, result->handle);
	pack_rest(message, &result->body);
	post_send(peer->socket, board->route, message);
}

static void take_task(struct peer *peer, struct board *board, uint64_t handle, const struct unpack *task)
{
	hosting_announce(peer, &(struct fact){ FACT_TASK, board->name, handle, *task });
	if (handle >= board->squares.count)
		return;
	board->squares.items[handle].is_wanted = true;
	if (board->squares.items[handle].state == TASK_DONE) {
		struct fact result = board_fetch(board, board->squares.items[handle].place);

		hosting_deliver(peer, board, &result);
	}
}

void hosting_hear(struct peer *peer, struct board *board, int kind, struct unpack *message)
{
	uint64_t number = unpack_varint(message);

	board->heard_s = clock_s();
	if (kind == MSG_TASK || kind == MSG_TASK_AGAIN) {
		take_task(peer, board, number, message);
	} else if (kind == MSG_SEAL) {
		hosting_announce(peer, &(struct fact){ .kind = FACT_SEAL, .run = board->name, .handle = number });
	} else if (kind == MSG_BYE) {
		set_route(peer, board, 0);
		if (board->centralised)
			run_forget(peer, board);
		else if (number || !board->squares.count)
			hosting_announce(peer, &(struct fact){ .kind = FACT_DROP, .run = board->name });
	}
}

void hosting_review(struct peer *peer, double now_s)
{
	for (size_t i = 0; i < peer->boards.count; i++) {
		struct board *board = peer->boards.items[i];

		if (board->route &&
		    link_is_lost(peer->socket, board->route, now_s - board->heard_s, DEFAULT_PATIENCE_S))
			set_route(peer, board, 0);
		if (board->route)
			offer_slots(peer, board);
	}
}
