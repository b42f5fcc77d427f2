/*
 * The token holds each live member's card, and the sender's summary of each run.  Whoever gets it keeps the later cards
 * and sends back the facts that the sender lacks.  Every peer passes one on at each tick, to its successor and along
 * one chord, so none can be lost, and a break in the ring or a slow link holds nothing up.
 */
#include "base/progress.h"
#include "ring/peer.h"
#include "task/wire.h"
#include <stdio.h>
#include <stdlib.h>

/* What we sent is given time to arrive, before it is thought to be lacking still. */
#define ASSUMED_BYTES_PER_S 2e7
#define RAREST_LISTING_S 5
#define PROBE_LIFETIME_S 3
enum { PROBES_WHEN_ALONE = 3, MOST_LOOKS = 8 };

struct buffer *peer_message(const struct peer *peer, int kind)
{
	struct buffer *message = post_message(kind);

	pack_u64(message, peer->members.self->id);
	return message;
}

static void write_card(struct peer *peer)
{
	struct member *self = peer->members.self;
	struct buffer *card = &self->card;

	buffer_clear(card);
	pack_u64(card, self->id);
	pack_varint(card, ++self->beat);
	pack_text(card, self->name);
	pack_text(card, self->address);
	pack_varint(card, peer->stopping ? 0 : self->slots);
	pack_varint(card, self->busy = peer->tenants.busy);
	pack_varint(card, toil_has_spare(peer, clock_s()));
	for (size_t i = 0; i < peer->boards.count; i++) {
		const struct board *board = peer->boards.items[i];
		const struct tenant *tenant = tenants_find(&peer->tenants, board->name);
		size_t claims = tenant ? tenant->handles.count : 0;

		if (!board->route && !claims)
			continue;
		pack_u64(card, board->name);
		pack_varint(card, board->route != 0);
		pack_varint(card, claims);
		for (size_t k = 0; k < claims; k++)
			pack_varint(card, tenant->handles.items[k]);
	}
}

static void read_claims(struct peer *peer, const struct member *member, struct unpack *card)
{
	double until_s = lease_end(peer, member->heard_s);

	for (size_t i = 0; i < peer->boards.count; i++)
		if (peer->boards.items[i]->host == member->id && !peer->boards.items[i]->route)
			peer->boards.items[i]->hosted_until_s = 0;
	while (rest_size(card) && !card->failed) {
		struct board *board = run_named(peer, unpack_u64(card));

		if (unpack_varint(card) && board && !board->route) {
			board->host = member->id;
			board->hosted_until_s = until_s;
		}
		for (uint64_t count = unpack_varint(card); count && !card->failed; count--) {
			uint64_t handle = unpack_varint(card);

			if (board)
				board_claim(board, handle, until_s);
		}
	}
}

static void read_card(struct peer *peer, struct task_output bytes, double now_s)
{
	struct unpack card = unpack_start(bytes.bytes, bytes.size);
	struct member *member = member_with(&peer->members, unpack_u64(&card), true);
	uint64_t beat = unpack_varint(&card);

	if (beat <= member->beat)
		return;
	member->beat = beat;
	member->heard_s = now_s;
	buffer_clear(&member->card);
	buffer_append(&member->card, bytes.bytes, bytes.size);
	snprintf(member->name, sizeof member->name, "%s", unpack_text(&card));
	snprintf(member->address, sizeof member->address, "%s", unpack_text(&card));
	member->slots = (int)unpack_varint(&card);
	member->busy = (int)unpack_varint(&card);
	member->has_spare = unpack_varint(&card);
	read_claims(peer, member, &card);
}

struct buffer *token_make(struct peer *peer)
{
	static struct buffer summary;
	struct buffer *token = peer_message(peer, MSG_TOKEN);

	write_card(peer);
	pack_varint(token, peer->members.live.count);
	for (size_t i = 0; i < peer->members.live.count; i++)
		wire_put_bytes(token, peer->members.live.items[i]->card.data, peer->members.live.items[i]->card.size);
	for (size_t i = 0; i < peer->boards.count; i++) {
		buffer_clear(&summary);
		board_summarise(peer->boards.items[i], &summary);
		pack_u64(token, peer->boards.items[i]->name);
		wire_put_bytes(token, summary.data, summary.size);
	}
	return token;
}

void peer_review_members(struct peer *peer, double now_s)
{
	if (members_review(&peer->members, now_s - peer->options->patience_s))
		for (size_t i = 0; i < peer->boards.count; i++)
			peer->boards.items[i]->cursor = peer->boards.items[i]->first_open;
}

static void compare_runs(struct peer *peer, struct unpack *summaries, double now_s, size_t most_bytes,
			 struct buffer *facts)
{
	for (size_t i = 0; i < peer->boards.count; i++)
		peer->boards.items[i]->was_in_token = false;
	while (rest_size(summaries) && !summaries->failed) {
		uint64_t name = unpack_u64(summaries);
		struct task_output bytes = wire_get_bytes(summaries);
		struct unpack summary = unpack_start(bytes.bytes, bytes.size);
		struct board *board = run_named(peer, name);

		if (board) {
			board->was_in_token = true;
			board_compare(board, &summary, lease_end(peer, now_s), most_bytes, facts);
		} else if (run_was_dropped(peer, name)) {
			fact_pack(facts, &(struct fact){ .kind = FACT_DROP, .run = name });
		}
	}
	for (size_t i = 0; i < peer->boards.count; i++) {
		struct board *board = peer->boards.items[i];

		if (!board->was_in_token && (!board->centralised || board->host))
			board_compare(board, NULL, 0, most_bytes, facts);
	}
}

void token_take(struct peer *peer, uint64_t sender, struct unpack *token)
{
	struct member *member = member_with(&peer->members, sender, true);
	bool was_live = member->is_live;
	double now_s = clock_s();

	for (uint64_t count = unpack_varint(token); count && !token->failed; count--)
		read_card(peer, wire_get_bytes(token), now_s);
	peer_review_members(peer, now_s);
	if (!member->is_live || member == peer->members.self)
		return;

	struct buffer *facts = peer_message(peer, MSG_FACTS);
	size_t empty = facts->size;

	compare_runs(peer, token, now_s, now_s < member->push_from_s ? 0 : BATCH_BYTES, facts);
	if (facts->size > empty) {
		members_send(&peer->members, member->address, facts);
		member->push_from_s = fmax(now_s, member->push_from_s) + facts->size / ASSUMED_BYTES_PER_S;
	}
	if (!was_live)
		members_send(&peer->members, member->address, token_make(peer));
}

/* Newcomers, peers that are back, and the other side of a partition are all found by trying where nobody lives. */
static void probe(struct peer *peer, const struct buffer *token)
{
	struct members *members = &peer->members;
	text_list known = { 0 };
	int probes = members->live.count > 1 ? 1 : PROBES_WHEN_ALONE;

	for (size_t i = 0; i < peer->contacts.count; i++)
		PUSH(&known, peer->contacts.items[i]);
	for (size_t i = 0; i < members->all.count; i++)
		if (!members->all.items[i]->is_live && *members->all.items[i]->address)
			PUSH(&known, members->all.items[i]->address);
	random_shuffle(&members->random, known.items, known.count, sizeof *known.items);
	for (size_t i = 0; i < known.count && i < MOST_LOOKS && probes; i++) {
		if (!members_have_address(members, known.items[i])) {
			members_send(members, known.items[i], token);
			probes--;
		}
	}
	free(known.items);
}

void token_pass(struct peer *peer, double now_s)
{
	struct member *successor = members_successor(&peer->members), *other = members_next_chord(&peer->members);

	if (now_s >= peer->contacts_from_s) {
		text_list_free(&peer->contacts);
		peer->contacts = ring_contacts(peer->options);
		peer->contacts_interval_s = fmin(RAREST_LISTING_S, fmax(TICK_S / 2, 2 * peer->contacts_interval_s));
		peer->contacts_from_s = now_s + peer->contacts_interval_s;
	}
	members_prune(&peer->members, now_s - PROBE_LIFETIME_S);

	const struct buffer *token = token_make(peer);

	if (successor)
		members_send(&peer->members, successor->address, token);
	if (other)
		members_send(&peer->members, other->address, token);
	probe(peer, token);
}
