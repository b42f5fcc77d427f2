#include "ring/board.h"
#include "net/setup.h"
#include <stdlib.h>

enum { STATE_BITS = 2 };
#define MOST_TASKS (1ULL << 32)

static void note_task(struct board *board, const struct fact *fact, struct place_in_journal place)
{
	while (board->squares.count <= fact->handle)
		PUSH(&board->squares, (struct square){ 0 });

	struct square *square = &board->squares.items[fact->handle];

	square->place = place;
	square->state = fact->kind == FACT_TASK ? TASK_OPEN : TASK_DONE;
	board->done += square->state == TASK_DONE;
	if (square->state == TASK_OPEN && fact->handle < board->cursor)
		board->cursor = fact->handle;
	while (board->first_open < board->squares.count && board->squares.items[board->first_open].state == TASK_DONE)
		board->first_open++;
}

static bool is_new(const struct board *board, const struct fact *fact)
{
	int state = fact->handle < board->squares.count ? board->squares.items[fact->handle].state : TASK_UNKNOWN;

	if (fact->kind == FACT_SETUP)
		return !board->name;
	if (fact->kind == FACT_SEAL)
		return !board->sealed;
	return fact->handle < MOST_TASKS && state < (fact->kind == FACT_TASK ? TASK_OPEN : TASK_DONE);
}

static void note(void *context, const struct fact *fact, struct place_in_journal place)
{
	struct board *board = context;

	if (!is_new(board, fact))
		return;
	if (fact->kind == FACT_SETUP) {
		struct setup setup = setup_unpack(fact->body);

		board->name = fact->run;
		board->centralised = setup.centralised;
		board->started_s = setup.started_s;
		board->setup = place;
	} else if (fact->kind == FACT_SEAL) {
		board->sealed = true;
		board->total = fact->handle;
	} else {
		note_task(board, fact, place);
	}
}

struct board *board_create(const char *path, const struct fact *setup)
{
	struct board *board = NEW(struct board, 1);

	journal_open(&board->journal, path, 0, setup_unpack(setup->body).centralised);
	board_learn(board, setup);
	return board;
}

struct board *board_load(const char *path, struct error *e)
{
	struct board *board = NEW(struct board, 1);
	int64_t good_bytes = journal_replay(path, note, board, e);

	if (good_bytes < 0)
		return NULL;
	journal_open(&board->journal, path, good_bytes, false);
	journal_rest(&board->journal);
	return board;
}

void board_free(struct board *board)
{
	journal_close(&board->journal);
	free(board->squares.items);
	free(board);
}

bool board_learn(struct board *board, const struct fact *fact)
{
	bool is_kept = !board->centralised || fact->kind == FACT_TASK;

	if (!is_new(board, fact))
		return false;
	note(board, fact, is_kept ? journal_append(&board->journal, fact) : (struct place_in_journal){ 0 });
	return true;
}

struct fact board_fetch(struct board *board, struct place_in_journal place)
{
	static struct buffer packed;
	struct fact fact;

	buffer_clear(&packed);
	journal_fetch(&board->journal, place, &packed);

	struct unpack from = unpack_all(&packed);

	fact_unpack(&from, &fact);
	return fact;
}

void board_claim(struct board *board, uint64_t handle, double until_s)
{
	while (board->squares.count <= handle)
		PUSH(&board->squares, (struct square){ 0 });
	board->squares.items[handle].claimed_until_s = until_s;
}

void board_summarise(const struct board *board, struct buffer *to)
{
	const struct square *squares = board->squares.items;

	pack_varint(to, board->sealed);
	pack_varint(to, board->first_open << STATE_BITS | TASK_DONE);
	for (uint64_t first = board->first_open, end = first; first < board->squares.count; first = end) {
		while (end < board->squares.count && squares[end].state == squares[first].state)
			end++;
		pack_varint(to, (end - first) << STATE_BITS | squares[first].state);
	}
}

static void offer(struct board *board, uint64_t handle, struct buffer *facts)
{
	const struct square *square = &board->squares.items[handle];

	if (board->centralised && square->state == TASK_DONE)
		fact_pack(facts, &(struct fact){ .kind = FACT_DONE, .run = board->name, .handle = handle });
	else
		journal_fetch(&board->journal, square->place, facts);
}

void board_compare(struct board *board, const struct unpack *summary, double until_s, size_t most_bytes,
		   struct buffer *facts)
{
	struct unpack theirs = summary ? *summary : unpack_start(NULL, 0);
	uint64_t count = board->squares.count;

	if (!summary && facts->size >= most_bytes)
		return;
	if (!summary)
		journal_fetch(&board->journal, board->setup, facts);
	if (!unpack_varint(&theirs) && board->sealed)
		fact_pack(facts, &(struct fact){ .kind = FACT_SEAL, .run = board->name, .handle = board->total });
	for (uint64_t first = 0, end; first < count; first = end) {
		uint64_t stretch = unpack_varint(&theirs), state = stretch % (1 << STATE_BITS);

		end = theirs.failed ? count : first + (stretch >> STATE_BITS);
		if (state == TASK_DONE && first < board->first_open)
			first = board->first_open;
		for (uint64_t handle = first; handle < end && handle < count; handle++) {
			if (state == TASK_DONE)
				board_claim(board, handle, until_s);
			else if (board->squares.items[handle].state > state && facts->size < most_bytes)
				offer(board, handle, facts);
		}
	}
}
