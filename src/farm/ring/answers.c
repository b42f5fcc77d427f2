#include "base/progress.h"
#include "ring/peer.h"
#include <inttypes.h>
#include <time.h>

static void describe_run(const struct board *board, struct buffer *table)
{
	const char *state = board->centralised             ? "centralised"
			    : board_is_complete(board)     ? "finished"
			    : board->sealed || board->host ? "running"
							   : "cut-short";
	char started[32];

	strftime(started, sizeof started, "%FT%TZ", gmtime(&(time_t){ (time_t)board->started_s }));
	buffer_printf(table, "run\t%" PRIx64 "\t%s\t%s\t0\t0\t%" PRIu64 "\t%" PRIu64 "\n", board->name, started, state,
		      board->sealed ? board->total : board->squares.count, board->done);
}

static void describe(const struct peer *peer, struct buffer *table)
{
	buffer_puts(table, "kind\tname\tplace\tstate\tslots\trunning\ttasks\tdone\n");
	for (size_t i = 0; i < peer->members.live.count; i++) {
		const struct member *member = peer->members.live.items[i];

		buffer_printf(table, "peer\t%s\t%s\t%s\t%d\t%d\t0\t0\n", member->name, member->address,
			      member == peer->members.self ? "asked" : "live", member->slots, member->busy);
	}
	for (size_t i = 0; i < peer->boards.count; i++)
		describe_run(peer->boards.items[i], table);
}

static void list_members(const struct peer *peer, struct buffer *list)
{
	pack_text(list, peer->members.self->address);
	for (size_t i = 0; i < peer->members.live.count; i++) {
		pack_text(list, peer->members.live.items[i]->name);
		pack_text(list, peer->members.live.items[i]->address);
	}
}

static struct board *latest_run(const struct peer *peer)
{
	struct board *latest = NULL;

	for (size_t i = 0; i < peer->boards.count; i++)
		if (!peer->boards.items[i]->centralised &&
		    (!latest || peer->boards.items[i]->started_s > latest->started_s))
			latest = peer->boards.items[i];
	return latest;
}

/* The run's name, whether it is sealed, whether a launcher may add to it, its tasks, and the next results in order. */
static void fetch(struct peer *peer, struct unpack *question, struct buffer *answer)
{
	uint64_t name = unpack_u64(question), handle = unpack_varint(question);
	struct board *board = name ? run_named(peer, name) : latest_run(peer);

	if (!board || board->centralised || clock_s() < peer->settled_s)
		return;
	pack_u64(answer, board->name);
	pack_varint(answer, board->sealed);
	pack_varint(answer, board->host != 0);
	pack_varint(answer, board->sealed ? board->total : board->squares.count);
	for (; handle < board->first_open && answer->size < BATCH_BYTES && !board->journal.failure; handle++)
		journal_fetch(&board->journal, board->squares.items[handle].place, answer);
}

void peer_answer(struct peer *peer, uint64_t route, int kind, struct unpack *question)
{
	struct board *unwanted = kind == MSG_DROP ? run_named(peer, unpack_u64(question)) : NULL;

	if (unwanted)
		hosting_announce(peer, &(struct fact){ .kind = FACT_DROP, .run = unwanted->name });

	struct buffer *answer = post_message(MSG_ANSWER);

	if (kind == MSG_STATUS)
		describe(peer, answer);
	else if (kind == MSG_MEMBERS)
		list_members(peer, answer);
	else if (kind == MSG_FETCH)
		fetch(peer, question, answer);
	else if (kind == MSG_DROP)
		pack_varint(answer, unwanted != NULL);
	peer->stopping |= kind == MSG_STOP;
	post_send(peer->socket, route, answer);
}
