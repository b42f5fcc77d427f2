/*
 * Each task has one owner among the live peers, who either runs it or lends it out.  So while the peers agree on who is
 * live, no task starts twice; and when they do not, claims keep repeats rare.
 */
#include "base/progress.h"
#include "par/stop.h"
#include "ring/peer.h"

/* Moves the cursor to the next task that we may start or lend. */
static bool find_own(const struct peer *peer, struct board *board, double now_s)
{
	if (now_s < peer->settled_s || (board->centralised && !board->host))
		return false;
	for (; board->cursor < board->squares.count; board->cursor++) {
		const struct square *square = &board->squares.items[board->cursor];

		if (square->state == TASK_OPEN && !square->is_ours && now_s > square->claimed_until_s &&
		    members_own_task(&peer->members, board->name, board->cursor))
			return true;
	}
	return false;
}

/* Runs take turns. */
static struct board *board_with_spare(struct peer *peer, double now_s)
{
	for (size_t i = 0; i < peer->boards.count; i++, peer->turn++) {
		struct board *board = peer->boards.items[peer->turn % peer->boards.count];

		if (find_own(peer, board, now_s))
			return board;
	}
	return NULL;
}

bool toil_has_spare(struct peer *peer, double now_s)
{
	return board_with_spare(peer, now_s);
}

static void start(struct peer *peer, struct board *board, uint64_t handle)
{
	struct square *square = &board->squares.items[handle];
	struct tenant *tenant = tenants_find(&peer->tenants, board->name);

	if (!tenant)
		tenant = tenants_admit(&peer->tenants, board->name, board_fetch(board, board->setup).body,
				       run_file(peer, board->name, "files").text);

	struct fact task = board_fetch(board, square->place);

	/* If the journal cannot be read, we are about to end with that error. */
	if (!board->journal.failure)
		tenants_run(&peer->tenants, tenant, handle, task.body);
	square->is_ours = true;
}

static void beg(struct peer *peer, double now_s)
{
	struct members *members = &peer->members;
	size_t first = random_below(&members->random, members->live.count);

	for (size_t i = 0; i < members->live.count; i++) {
		const struct member *member = members->live.items[(first + i) % members->live.count];

		if (member == members->self || (!member->has_spare && now_s > member->hinted_until_s))
			continue;

		struct buffer *plea = peer_message(peer, MSG_BEG);

		pack_varint(plea, peer->tenants.slots - peer->tenants.busy);
		pack_u64(plea, peer->newest_run);
		pack_varint(plea, peer->newest_handle);
		members_send(members, member->address, plea);
		peer->begging_until_s = now_s + SPREAD_S;
		return;
	}
}

void toil_fill_slots(struct peer *peer, double now_s)
{
	for (struct board *board;
	     peer->tenants.busy < peer->tenants.slots && (board = board_with_spare(peer, now_s));) {
		start(peer, board, board->cursor);
		peer->turn++;
	}
	if (peer->tenants.busy < peer->tenants.slots && now_s >= peer->begging_until_s && now_s >= peer->settled_s &&
	    peer->boards.count)
		beg(peer, now_s);
}

/* A plea can overtake the task that prompted it. */
static bool is_behind(const struct peer *peer, uint64_t run, uint64_t handle)
{
	const struct board *board = run_named(peer, run);

	return run && (!board || handle >= board->squares.count || !board->squares.items[handle].state);
}

void toil_lend(struct peer *peer, const struct member *beggar, struct unpack *plea)
{
	static struct buffer tasks;
	uint64_t wanted = unpack_varint(plea), run = unpack_u64(plea), handle = unpack_varint(plea);
	double now_s = clock_s();

	toil_fill_slots(peer, now_s);
	buffer_clear(&tasks);
	for (struct board *board; wanted && tasks.size < BATCH_BYTES && (board = board_with_spare(peer, now_s));
	     wanted--) {
		board_claim(board, board->cursor, lease_end(peer, now_s));
		journal_fetch(&board->journal, board->squares.items[board->cursor].place, &tasks);
		peer->turn++;
	}

	struct buffer *loan = peer_message(peer, MSG_LOAN);

	pack_varint(loan, toil_has_spare(peer, now_s));
	pack_varint(loan, is_behind(peer, run, handle));
	buffer_append(loan, tasks.data, tasks.size);
	members_send(&peer->members, beggar->address, loan);
}

void toil_borrow(struct peer *peer, struct member *lender, struct unpack *loan)
{
	peer->begging_until_s = 0;
	lender->has_spare = unpack_varint(loan);
	if (!unpack_varint(loan))
		lender->hinted_until_s = 0;
	for (struct fact task; fact_unpack(loan, &task);) {
		struct board *board = run_named(peer, task.run);

		if (!board)
			continue;
		board_learn(board, &task);
		if (board->squares.items[task.handle].state == TASK_OPEN && !board->squares.items[task.handle].is_ours)
			start(peer, board, task.handle);
	}
}

/* In a centralised run only the launcher's peer says that a task is done, so a result lost on the way is made again. */
static void publish(struct peer *peer, struct board *board, const struct outcome *outcome)
{
	struct fact result = { FACT_RESULT, board->name, outcome->handle, outcome->result };
	const struct member *host = board->route ? NULL : member_with(&peer->members, board->host, false);

	board->squares.items[result.handle].is_ours = false;
	board_claim(board, result.handle, lease_end(peer, clock_s()));
	if (!board->centralised || board->route)
		runs_learn(peer, &result);
	if (host) {
		struct buffer *message = peer_message(peer, MSG_FACTS);

		fact_pack(message, &result);
		members_send(&peer->members, host->address, message);
	}
}

static void start_afresh(struct peer *peer, struct board *board)
{
	const struct tenant *tenant = tenants_find(&peer->tenants, board->name);

	for (size_t i = 0; i < tenant->handles.count; i++)
		board->squares.items[tenant->handles.items[i]].is_ours = false;
	tenants_evict(&peer->tenants, board->name);
}

void toil_report(struct peer *peer)
{
	struct outcome outcome;

	/* What ends once we have been signalled may have been signalled too. */
	for (int got; (got = tenants_next(&peer->tenants, &outcome)) && !stop_requested();) {
		struct board *board = run_named(peer, outcome.tenant);

		if (got > 0)
			publish(peer, board, &outcome);
		else
			start_afresh(peer, board);
	}
}
