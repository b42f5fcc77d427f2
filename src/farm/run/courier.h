/*
 * Between every rank and the ledger on the first.  Reports go there in batches.  Where all ranks can write the
 * output, a report gives only its size; the ledger answers with an offset, and logs the task once the rank has written.
 */
#pragma once
#include "par/commonfile.h"
#include "run/stopping.h"

struct courier {
	struct ledger *ledger; /* on the first rank */
	struct commonfile *file;
	enum stop_cause stop; /* as far as this rank knows */
	bool dismissed;

	struct shelf shelf;
	struct buffer reports, message, received, bytes;
	double send_at_s;

	/* On the first rank. */
	struct buffer *placements; /* for each rank */
	ARRAY(int) placed_ranks;
	int finished_count;
};

/* Both are collective. */
void courier_start(struct courier *, struct ledger *);
int courier_end(struct courier *, struct error *e);

int courier_report(struct courier *, struct report *, struct error *e);

/* Have all ranks stop. */
void courier_stop(struct courier *, enum stop_cause);

/* This rank will report no more.  It goes on tending until it is dismissed. */
void courier_finish(struct courier *);

/* Send, receive and write.  *wait_s is lowered to when this needs calling again. */
int courier_tend(struct courier *, double now_s, double *wait_s, struct error *e);

/* Whether the first rank is so far behind that no more tasks should start. */
bool courier_congested(void);
