/* A run from its inputs to its exit status, on one rank or on many. */
#pragma once
#include "run/courier.h"
#include "run/crew.h"
#include "steal/stealer.h"

struct run {
	const struct settings *settings;
	double start_s;
	struct tasks *tasks;
	struct remainder remainder;
	struct crew crew;
	struct ledger ledger; /* on the first rank */
	enum stop_cause stop;
	bool has_bad_input;
	struct error bad_input; /* which ends the run once the running tasks have ended */

	uint64_t next_position; /* alone */

	struct shares shares; /* among several */
	struct stealer stealer;
	struct courier courier;
};

/* Returns the exit status, or -1. */
int run_tasks(const struct settings *, struct error *e);

/* The loops, from when all is open until every report is in the ledger. */
int run_alone(struct run *, struct error *e);
int run_together(struct run *, struct error *e);
