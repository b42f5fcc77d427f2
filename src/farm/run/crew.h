/* This rank's slots: starts the task at a position, and makes a report of each one that ends. */
#pragma once
#include "ledger/ledger.h"
#include "run/present.h"

struct crew {
	const struct settings *settings;
	struct tasks *tasks;
	const struct remainder *remainder;
	struct ledger *ledger; /* for output that is not held back */
	struct executor *executor;
	int first_lane;

	struct presenter presenter;
	struct made_task made;
	struct buffer worker_header;
	text_list values;
	struct started *last_ended;
};

/* With the first four fields filled in. */
int crew_open(struct crew *, int slots, struct error *e);

/* Kills what still runs.  It may be called again. */
void crew_close(struct crew *);

int crew_start(struct crew *, uint64_t position, bool stolen, struct error *e);

/* As executor_wait().  The report lasts until the next call. */
int crew_wait(struct crew *, double timeout_s, struct report *, struct error *e);
