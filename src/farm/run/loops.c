/* Keeping the slots full, until the tasks are done or the run is stopped. */
#include "base/progress.h"
#include "par/nap.h"
#include "par/ranks.h"
#include "run/run.h"
#include "task/omen.h"
#include <string.h>
#include <unistd.h>

#define INPUT_POLL_S 0.01
#define CLAIM_POLL_S 3e-4
#define MAIL_INTERVAL_S 2e-4

static void raise_stop(struct run *run, enum stop_cause cause)
{
	if (cause > run->stop)
		run->stop = cause;
}

static void consider_stopping(struct run *run, double now_s, double *wait_s)
{
	double elapsed_s = now_s - run->start_s;

	raise_stop(run, stopping_by_signal());
	if (!rank_self())
		raise_stop(run, stopping_by_rule(&run->ledger, elapsed_s));
	if (run->settings->deadline_s > elapsed_s)
		*wait_s = fmin(*wait_s, run->settings->deadline_s - elapsed_s);
}

static void refuse_input(struct run *run, const struct error *e)
{
	run->has_bad_input = true;
	run->bad_input = *e;
	raise_stop(run, STOP_BAD_INPUT);
}

/* A batch system sends TERM to the tasks as well as to us, in any order.  Those have not failed: they are to resume. */
static bool ended_with_us(const struct task_result *result)
{
	bool suspect = omen_await(result) || (task_failed(result) && !result->timed_out);

	return suspect && stop_kills(stopping_by_signal());
}

/* Returns whether any task is still to start. */
static bool start_in_order(struct run *run, double *wait_s)
{
	const struct settings *s = run->settings;
	struct executor *executor = run->crew.executor;
	struct error e;

	executor_watch(executor, -1);
	for (int room = executor_room(executor); room > 0; room--) {
		if (tasks_read(run->tasks, run->next_position, false, &e)) {
			refuse_input(run, &e);
			break;
		}
		if (remainder_task(&run->remainder, run->next_position) >= tasks_count(run->tasks)) {
			if (tasks_all_known(run->tasks)) {
				executor_seal(executor);
				return false;
			}
			if (strcmp(s->sources.items[0].path, "-"))
				*wait_s = fmin(*wait_s, INPUT_POLL_S);
			else
				executor_watch(executor, STDIN_FILENO);
			break;
		}
		if (crew_start(&run->crew, run->next_position++, false, &e)) {
			refuse_input(run, &e);
			break;
		}
	}
	return !run->stop;
}

int run_alone(struct run *run, struct error *e)
{
	for (;;) {
		double now_s = clock_s(), wait_s = INFINITY;
		struct report report;

		consider_stopping(run, now_s, &wait_s);
		if (run->stop)
			executor_watch(run->crew.executor, -1);

		bool more = !run->stop && start_in_order(run, &wait_s);

		if (stop_kills(run->stop) || (!more && !executor_pending(run->crew.executor)))
			return ledger_clear_early(&run->ledger, stopping_prints_early(run->stop, run->settings), e);

		int got = books_tend(&run->ledger.books, now_s, &wait_s, e) ? -1
									    : crew_wait(&run->crew, wait_s, &report, e);

		if (got < 0 || (got && !ended_with_us(&report.result) && ledger_accept(&run->ledger, &report, e)))
			return -1;
	}
}

static void start_claimed(struct run *run, double *wait_s)
{
	struct error e;
	uint64_t position;
	bool stolen;

	while (!run->stop && !courier_congested() &&
	       stealer_next(&run->stealer, executor_room(run->crew.executor), &position, &stolen))
		if (crew_start(&run->crew, position, stolen, &e))
			refuse_input(run, &e);
	if (!run->stop && run->stealer.claimed)
		*wait_s = fmin(*wait_s, CLAIM_POLL_S);
}

static int keep_in_touch(struct run *run, double now_s, double *wait_s, struct error *e)
{
	if (courier_tend(&run->courier, now_s, wait_s, e))
		return -1;
	stealer_tend(&run->stealer, now_s);
	raise_stop(run, run->courier.stop);
	return rank_self() ? 0 : books_tend(&run->ledger.books, now_s, wait_s, e);
}

/* No rank ever waits for long, in MPI or outside it: that is what answers the others' claims. */
static int work(struct run *run, struct error *e)
{
	for (double touch_at_s = 0;;) {
		double now_s = clock_s(), wait_s = INFINITY;
		struct report report;

		if (now_s < touch_at_s)
			wait_s = MAIL_INTERVAL_S;
		else if (keep_in_touch(run, now_s, &wait_s, e))
			return -1;
		else
			touch_at_s = now_s + MAIL_INTERVAL_S;
		consider_stopping(run, now_s, &wait_s);
		start_claimed(run, &wait_s);
		courier_stop(&run->courier, run->stop);
		if (stop_kills(run->stop) ||
		    ((run->stop || stealer_exhausted(&run->stealer)) && !executor_pending(run->crew.executor)))
			return 0;

		int got = crew_wait(&run->crew, wait_s, &report, e);

		if (got > 0)
			thief_note_time(&run->stealer.thief, report.result.seconds);
		if (got < 0 || (got && !ended_with_us(&report.result) && courier_report(&run->courier, &report, e)))
			return -1;
	}
}

static int wait_for_others(struct run *run, struct error *e)
{
	courier_finish(&run->courier);
	for (;;) {
		double now_s = clock_s(), wait_s = INFINITY;

		if (keep_in_touch(run, now_s, &wait_s, e))
			return -1;
		if (run->courier.dismissed)
			return 0;
		consider_stopping(run, now_s, &wait_s);
		courier_stop(&run->courier, run->stop);
		nap_s(wait_s);
	}
}

int run_together(struct run *run, struct error *e)
{
	courier_start(&run->courier, rank_self() ? NULL : &run->ledger);
	stealer_start(&run->stealer, &run->shares, run->settings, executor_slots(run->crew.executor));
	if (!rank_self())
		ledger_start_clock(&run->ledger);
	if (work(run, e))
		return -1;
	if (stop_kills(run->stop))
		crew_close(&run->crew);
	if (wait_for_others(run, e))
		return -1;
	stealer_end(&run->stealer);
	return courier_end(&run->courier, e);
}
