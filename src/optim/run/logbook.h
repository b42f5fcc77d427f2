/* The log of a run, which gaopt-log(5) describes. */
#pragma once
#include "io/output.h"
#include "problem/point.h"

struct logbook {
	const struct problem *problem;
	struct output *output; /* NULL when no log is kept */
	bool is_file;          /* and not a pipe or a device, which cannot be resumed */
	struct points earlier; /* the rows that it had, in their order; whoever replays them takes them over */
};

/* Lock the log and read it, or start it.  `evaluator` describes what gives the results, in lines. */
int logbook_open(struct logbook *, const char *path, const struct problem *, const char *evaluator, struct error *e);

/* The row is with the operating system when this returns. */
int logbook_append(struct logbook *, const struct point *, struct error *e);
int logbook_close(struct logbook *, struct error *e);
