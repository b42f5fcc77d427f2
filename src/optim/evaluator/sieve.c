#include "evaluator/sieve.h"

#include <math.h>
#include <string.h>

#include "evaluator/numbers.h"
#include "par/stop.h"

int sieve_open(struct sieve *s, const struct problem *problem, const char *shell_text, bool is_worker, double timeout_s,
	       struct error *e)
{
	const char *words[] = { shell_text, NULL };
	struct executor_options options = { .slots = 1,
					    .timeout_s = timeout_s,
					    .worker = is_worker ? shell_text : NULL };

	if (command_parse(&s->command, problem, words, is_worker ? COMMAND_WORKER : COMMAND_APPENDING, e) < 0)
		return error_prefix(e, "the filter");
	s->executor = executor_open_local(&options, e);
	return s->executor ? 0 : -1;
}

void sieve_close(struct sieve *s)
{
	if (s->executor)
		executor_close(s->executor);
}

/* It prints a number or, like test(1), says no by a silent status of 1. */
static int read_verdict(const struct task_result *result, double *excess, struct error *e)
{
	bool is_silent = result->out.size == 0 && (result->status == 0 || result->err.size == 0);

	if (is_silent && !result->signal && (result->status == 0 || result->status == 1)) {
		*excess = result->status;
		return 0;
	}
	if (task_failure(result, e) < 0 || numbers_read(result->out.bytes, result->out.size, excess, 1, e) < 0) {
		struct error cause = *e;

		return error_set(e, "the filter failed: %s%s%.*s", cause.text, result->err.size ? ": " : "",
				 (int)strcspn(result->err.bytes, "\n"), result->err.bytes);
	}
	*excess = isnan(*excess) ? INFINITY : *excess;
	return 0;
}

static int test(void *context, const struct point *p, double *excess, struct error *e)
{
	struct sieve *s = context;
	struct task task;
	struct task_result result;
	int status = 0;

	if (command_task(&s->command, p, &task, e) < 0 || executor_submit(s->executor, &task, e) < 0)
		return -1;
	while (status == 0 && !stop_requested())
		status = executor_wait(s->executor, INFINITY, &result, e);
	if (stop_requested())
		return error_set(e, "stopped by a signal");
	return status < 0 ? -1 : read_verdict(&result, excess, e);
}

struct filter sieve_filter(struct sieve *s)
{
	return (struct filter){ test, s };
}
