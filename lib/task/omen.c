#include "task/omen.h"
#include "base/progress.h"
#include "par/nap.h"
#include "par/stop.h"
#include <signal.h>

#define AFTER_TERM_S 0.05
#define AFTER_CONT_S 0.5
#define LOOK_INTERVAL_S 0.01

static _Atomic double ominous_until_s;

static void note_cont(int signal_number)
{
	(void)signal_number;
	ominous_until_s = clock_s() + AFTER_CONT_S;
}

void omen_watch(void)
{
	sigaction(SIGCONT, &(struct sigaction){ .sa_handler = note_cont, .sa_flags = SA_RESTART }, NULL);
}

bool omen_await(const struct task_result *result)
{
	bool terminated = !result->timed_out && (result->signal == SIGTERM || result->status == 128 + SIGTERM);

	if (!terminated && (!ominous_until_s || clock_s() > ominous_until_s))
		return false;
	for (double until_s = clock_s() + (terminated ? AFTER_TERM_S : 0);
	     stop_requested() != SIGTERM && (clock_s() < until_s || clock_s() < ominous_until_s);)
		nap_s(LOOK_INTERVAL_S);
	return true;
}
