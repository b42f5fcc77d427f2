/*
 * What a peer knows of one run.  Knowledge only grows, from no task to the task to its result, so facts may come
 * twice and in any order, and two peers agree once each has told the other what it lacks.
 */
#pragma once
#include "base/alloc.h"
#include "ring/journal.h"

enum task_state { TASK_UNKNOWN, TASK_OPEN, TASK_DONE };

struct square {
	struct place_in_journal place; /* of the task, and then of its result */
	double claimed_until_s;        /* someone runs it, or has run it */
	uint8_t state;
	bool is_ours, is_wanted; /* we run it; our launcher waits for it */
};

struct board {
	uint64_t name;
	bool centralised, sealed;
	bool was_in_token; /* the one being read */
	double started_s;  /* since 1970 */
	struct journal journal;
	struct place_in_journal setup;
	ARRAY(struct square) squares;
	uint64_t total; /* if sealed */
	uint64_t done, first_open;
	uint64_t cursor; /* none of ours is free before it */

	uint64_t host; /* the peer that the launcher is at, or 0 */
	double hosted_until_s;
	uint64_t route; /* to the launcher, if that is us */
	double heard_s;
	int told_slots;
};

/* From a FACT_SETUP; from a journal.  A journal that holds no setup gives a board with no name. */
struct board *board_create(const char *path, const struct fact *);
struct board *board_load(const char *path, struct error *e);
void board_free(struct board *);

/* Returns whether it was new. */
bool board_learn(struct board *, const struct fact *);

/* The stored fact, which lasts until the next call. */
struct fact board_fetch(struct board *, struct place_in_journal);

static inline bool board_is_complete(const struct board *board)
{
	return board->sealed && board->done == board->total;
}

void board_claim(struct board *, uint64_t handle, double until_s);

/* What we know, in a few bytes for each stretch of like tasks. */
void board_summarise(const struct board *, struct buffer *);

/*
 * Append the facts that another peer lacks, as far as most_bytes, and claim what it has done.  Its summary is NULL if
 * it lacks the run.
 */
void board_compare(struct board *, const struct unpack *summary, double until_s, size_t most_bytes,
		   struct buffer *facts);
