/* Ending a run before its tasks are done. */
#pragma once
#include "ledger/ledger.h"

enum { STATUS_UNFINISHED = 102, STATUS_ERROR = 255 };

/* A later one overrides an earlier.  From STOP_HALT_NOW on, running tasks are killed. */
enum stop_cause {
	STOP_NONE,
	STOP_HANGUP,
	STOP_FOR_TIME,
	STOP_HALT_SOON,
	STOP_BAD_INPUT,
	STOP_HALT_NOW,
	STOP_OUT_OF_TIME,
	STOP_TERMINATED,
	STOP_INTERRUPTED,
};

static inline bool stop_kills(enum stop_cause cause)
{
	return cause >= STOP_HALT_NOW;
}

void stopping_catch_signals(void);
enum stop_cause stopping_by_signal(void);

/* By --halt or --deadline. */
enum stop_cause stopping_by_rule(const struct ledger *, double elapsed_s);

/* With -k: whether output that still waits for an earlier task is printed, or left for the run that resumes. */
bool stopping_prints_early(enum stop_cause, const struct settings *);

/* Also tells the user how to go on. */
int stopping_exit_status(enum stop_cause, const struct ledger *, bool complete);
