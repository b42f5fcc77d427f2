#include "par/stop.h"
#include <signal.h>
#include <stddef.h>

static volatile sig_atomic_t noted;

static void note(int signal_number)
{
	noted = signal_number;
}

void stop_catch(void)
{
	struct sigaction action = { .sa_handler = note, .sa_flags = SA_RESTART };

	sigaction(SIGTERM, &action, NULL);
	sigaction(SIGUSR1, &action, NULL);
	/* A second Ctrl-C does not wait for the saving. */
	action.sa_flags |= SA_RESETHAND;
	sigaction(SIGINT, &action, NULL);
}

int stop_requested(void)
{
	return noted;
}
