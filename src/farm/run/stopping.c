#include "run/stopping.h"
#include "par/stop.h"
#include "task/omen.h"
#include <signal.h>

static volatile sig_atomic_t hung_up;

static void note_hangup(int signal_number)
{
	hung_up = signal_number;
}

void stopping_catch_signals(void)
{
	stop_catch();
	omen_watch();
	if (signal(SIGHUP, note_hangup) == SIG_IGN)
		signal(SIGHUP, SIG_IGN);
}

enum stop_cause stopping_by_signal(void)
{
	switch (stop_requested()) {
	case SIGINT:
		return STOP_INTERRUPTED;
	case SIGTERM:
		return STOP_TERMINATED;
	case SIGUSR1:
		return STOP_FOR_TIME;
	default:
		return hung_up ? STOP_HANGUP : STOP_NONE;
	}
}

enum stop_cause stopping_by_rule(const struct ledger *ledger, double elapsed_s)
{
	const struct settings *s = ledger->books.settings;

	if (s->deadline_s && elapsed_s >= s->deadline_s)
		return STOP_OUT_OF_TIME;
	if (ledger->tally.halted)
		return s->halt.when == HALT_NOW ? STOP_HALT_NOW : STOP_HALT_SOON;
	return s->deadline_s && elapsed_s + ledger->longest_s >= s->deadline_s ? STOP_FOR_TIME : STOP_NONE;
}

static bool is_halt(enum stop_cause cause)
{
	return cause == STOP_HALT_SOON || cause == STOP_HALT_NOW;
}

bool stopping_prints_early(enum stop_cause cause, const struct settings *s)
{
	return is_halt(cause) || !(s->joblog || s->checkpoint);
}

int stopping_exit_status(enum stop_cause cause, const struct ledger *ledger, bool complete)
{
	const struct settings *s = ledger->books.settings;

	if (complete || is_halt(cause))
		return cause == STOP_INTERRUPTED ? 128 + SIGINT : tally_exit_status(&ledger->tally);
	if (cause != STOP_BAD_INPUT)
		cli_note("stopped after %llu tasks%s", (unsigned long long)ledger->entered,
			 s->checkpoint || s->resume ? "; the same command carries on"
			 : s->joblog                ? "; --resume carries on"
						    : "");
	switch (cause) {
	case STOP_HANGUP:
		return tally_exit_status(&ledger->tally);
	case STOP_FOR_TIME:
	case STOP_OUT_OF_TIME:
		return STATUS_UNFINISHED;
	case STOP_INTERRUPTED:
		return 128 + SIGINT;
	default:
		return STATUS_ERROR;
	}
}
