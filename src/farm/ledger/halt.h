/* Counting how tasks end, for --halt and the exit status. */
#pragma once
#include "ledger/report.h"
#include "run/settings.h"

struct tally {
	uint64_t total; /* for a rule in percent */
	uint64_t ended, failed;
	uint64_t failed_before; /* in earlier parts of the run */
	bool halted;
	int halt_status;
};

void tally_add(struct tally *, const struct halt_rule *, const struct report *);
int tally_exit_status(const struct tally *);
