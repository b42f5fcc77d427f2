#include "base/progress.h"
#include "ring/peer.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct path run_file(const struct peer *peer, uint64_t name, const char *ending)
{
	return path_of("%s/%" PRIx64 ".%s", peer->home.text, name, ending);
}

struct board *run_named(const struct peer *peer, uint64_t name)
{
	for (size_t i = peer->boards.count; i--;)
		if (peer->boards.items[i]->name == name)
			return peer->boards.items[i];
	return NULL;
}

bool run_was_dropped(const struct peer *peer, uint64_t name)
{
	for (size_t i = 0; i < peer->dropped.count; i++)
		if (peer->dropped.items[i] == name)
			return true;
	return false;
}

int runs_load(struct peer *peer, struct error *e)
{
	text_list dropped = private_list(peer->home.text, ".dropped"),
		  journals = private_list(peer->home.text, ".journal");
	int status = 0;

	for (size_t i = 0; i < dropped.count; i++)
		PUSH(&peer->dropped, strtoull(basename(dropped.items[i]), NULL, 16));
	for (size_t i = 0; i < journals.count && !status; i++) {
		struct board *board = board_load(journals.items[i], e);

		if (!board)
			status = -1;
		else if (board->name && !run_was_dropped(peer, board->name) && !run_named(peer, board->name))
			PUSH(&peer->boards, board);
		else
			board_free(board);
	}
	text_list_free(&dropped);
	text_list_free(&journals);
	return status;
}

void run_forget(struct peer *peer, struct board *board)
{
	size_t at = 0;

	while (peer->boards.items[at] != board)
		at++;
	peer->boards.items[at] = peer->boards.items[--peer->boards.count];
	if (board->route)
		link_refuse(peer->socket, board->route, "the run was dropped");
	tenants_evict(&peer->tenants, board->name);
	board_free(board);
}

/* The mark stays, or a peer that was away would bring the run back. */
static void drop(struct peer *peer, uint64_t name)
{
	struct board *board = run_named(peer, name);
	struct error e;

	PUSH(&peer->dropped, name);
	if (private_write(run_file(peer, name, "dropped").text, "", 0, &e))
		cli_note("%s", e.text);
	if (board)
		run_forget(peer, board);
	unlink(run_file(peer, name, "journal").text);
	private_remove(run_file(peer, name, "files").text);
}

static bool learn_of_run(struct peer *peer, const struct fact *fact)
{
	if (run_was_dropped(peer, fact->run))
		return false;
	if (fact->kind == FACT_DROP) {
		drop(peer, fact->run);
	} else if (fact->kind == FACT_SETUP) {
		struct board *board = board_create(run_file(peer, fact->run, "journal").text, fact);

		board->hosted_until_s = lease_end(peer, clock_s());
		PUSH(&peer->boards, board);
	}
	return true;
}

bool runs_learn(struct peer *peer, const struct fact *fact)
{
	struct board *board = run_named(peer, fact->run);

	if (!board || fact->kind == FACT_DROP)
		return learn_of_run(peer, fact);
	if (!board_learn(board, fact))
		return false;
	if (fact->kind == FACT_RESULT)
		hosting_deliver(peer, board, fact);
	if (fact->kind == FACT_TASK) {
		members_owner(&peer->members, fact->run, fact->handle)->hinted_until_s = clock_s() + SPREAD_S;
		peer->newest_run = fact->run;
		peer->newest_handle = fact->handle;
	}
	return true;
}

void runs_learn_all(struct peer *peer, struct unpack *facts)
{
	for (struct fact fact; fact_unpack(facts, &fact);)
		runs_learn(peer, &fact);
}

void runs_review(struct peer *peer, double now_s)
{
	for (size_t i = peer->boards.count; i--;) {
		struct board *board = peer->boards.items[i];
		const struct tenant *tenant = tenants_find(&peer->tenants, board->name);
		bool is_abandoned = !board->route && now_s > board->hosted_until_s;

		/* Claims may have lapsed. */
		board->cursor = board->first_open;
		if (is_abandoned)
			board->host = 0;
		if (board->centralised) {
			if (is_abandoned)
				run_forget(peer, board);
		} else if (board_is_complete(board) ||
			   (is_abandoned && !board->sealed && !(tenant && tenant->handles.count))) {
			tenants_evict(&peer->tenants, board->name);
			journal_rest(&board->journal);
		}
	}
}
