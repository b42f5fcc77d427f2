/* A small process that outlives us for a moment, however we end, to kill the tasks that were running. */
#pragma once
#include "task/kin.h"

struct guard {
	struct lineage *watched; /* one for each slot, in memory that both share */
	int count, lifeline;
	pid_t pid;
	struct guard *next;
};

/* Until its end, Ctrl-Z also suspends the tasks.  The guard must stay where it is. */
int guard_start(struct guard *, int count, struct error *e);
void guard_end(struct guard *);
