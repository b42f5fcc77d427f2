/* The one place, on the first rank, where ended tasks are counted, put in order, printed and logged. */
#pragma once
#include "base/heap.h"
#include "ledger/account.h"
#include "ledger/books.h"
#include "ledger/halt.h"
#include "ledger/shelf.h"

/* The offset for output that is not wanted after all. */
#define NOWHERE UINT64_MAX

/* A task whose output has a place in the file, where its rank has yet to write it. */
struct promise {
	uint64_t task, out_bytes, log_bytes;
	int rank;
	uint64_t writes; /* it is kept once the rank has made this many */
	bool failed;
};

struct ledger {
	struct books books;
	struct tally tally;
	struct account account;
	double start_s, longest_s;
	uint64_t entered;
	bool prints_to_terminal;
	struct buffer columns; /* the header that every task's table must have */

	/* With -k: reports that came before their turn. */
	uint64_t next_position;
	struct heap early;
	struct shelf shelf;
	struct buffer scratch;

	/* Set these if the ranks write the output themselves: the first tells a rank where, the second writes here. */
	void (*place)(void *context, int rank, uint64_t parcel, uint64_t offset);
	int (*write_at)(void *context, uint64_t offset, const char *bytes, size_t size, struct error *e);
	void *context;
	uint64_t end_offset, *writes_asked, *writes_made;
	ARRAY(struct promise) promises;
	struct buffer promised_log;
};

/* books.settings and books.history are set beforehand.  A total of 0 is unknown. */
int ledger_open(struct ledger *, uint64_t total, int lane_count, struct error *e);

/* The account of time starts again from now. */
void ledger_start_clock(struct ledger *);
int ledger_accept(struct ledger *, struct report *, struct error *e);

/* A rank has written that many more of the outputs that were placed. */
void ledger_confirm(struct ledger *, int rank, uint64_t count);

/* Print at once, outside any task's turn. */
void ledger_print(struct ledger *, int stream, const char *bytes, size_t size);

/* No more reports will come: print those that wait for tasks that never ended, or leave them to be run again. */
int ledger_clear_early(struct ledger *, bool print, struct error *e);
int ledger_close(struct ledger *, bool complete, struct error *e);
