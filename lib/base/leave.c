#include "base/leave.h"
#include "base/cli.h"
#include "base/progress.h"
#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct leave_hooks leave_hooks;
bool cli_quiet, cli_stats;

#define FORMAT_INTO(e, format)                                          \
	do {                                                            \
		va_list arguments;                                      \
		va_start(arguments, format);                            \
		vsnprintf((e).text, sizeof(e).text, format, arguments); \
		va_end(arguments);                                      \
	} while (0)

void leave_print(const char *message)
{
	progress_erase();
	fprintf(stderr, "%s: %s\n", program_invocation_short_name, message);
}

void cli_note(const char *format, ...)
{
	struct error note;

	if (cli_quiet || leave_hooks.silent)
		return;
	FORMAT_INTO(note, format);
	leave_print(note.text);
}

static int leave(int status, const char *message)
{
	progress_end();
	if (leave_hooks.discard_outputs)
		leave_hooks.discard_outputs();
	if (leave_hooks.agree)
		return leave_hooks.agree(status, message);
	if (message)
		leave_print(message);
	return status;
}

static _Noreturn void leave_failed(int status, const char *message)
{
	static pthread_mutex_t first_to_fail = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

	pthread_mutex_lock(&first_to_fail);
	fflush(stdout);
	/* Not exit(): other threads may still be using what it would tear down. */
	_exit(leave(leave_hooks.error_status ? leave_hooks.error_status : status, message));
}

void cli_die(const struct error *e)
{
	leave_failed(1, e->text);
}

void cli_fail(const char *format, ...)
{
	struct error e;

	FORMAT_INTO(e, format);
	leave_failed(1, e.text);
}

void cli_usage(const char *format, ...)
{
	struct error e;

	FORMAT_INTO(e, format);
	leave_failed(2, e.text);
}

int cli_finish_with(int status)
{
	if (fflush(stdout) || ferror(stdout)) {
		/* Where SIGPIPE is ignored, a closed pipe still ends the tool quietly. */
		if (errno == EPIPE)
			return leave(status ? status : 1, NULL);
		cli_fail("stdout: %m");
	}
	if (cli_stats && !leave_hooks.silent)
		stats_print();
	return leave(status, NULL);
}

int cli_finish(void)
{
	return cli_finish_with(0);
}
