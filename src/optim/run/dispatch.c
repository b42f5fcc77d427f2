#include "run/dispatch.h"

#include <stdlib.h>
#include <string.h>

#include "base/progress.h"
#include "par/stop.h"
#include "task/omen.h"

enum { FAILURES_TO_MENTION = 3, LEAST_DESIGN = 20, SHOWN_BYTES = 2000, NOT_FOUND = 127, NOT_EXECUTABLE = 126 };

struct attempt {
	struct point *point;
	int tries;
};

static int start(struct dispatch *d, struct point *p, struct error *e)
{
	struct attempt *attempt = NEW(struct attempt, 1);

	attempt->point = p;
	return evaluator_submit(d->evaluator, d->executor, p, attempt, e);
}

static int fill_slots(struct dispatch *d, struct error *e)
{
	const struct points *pending = &d->course->campaign.pending;
	size_t wanted = d->batch ? d->batch : (size_t)executor_slots(d->executor);
	struct point *p;
	int status = 1;

	if (d->batch && pending->count)
		return 0;
	stats_phase("search");
	while (pending->count < wanted && clock_s() < d->deadline_s && (status = course_ask(d->course, &p, e)) > 0)
		if (start(d, p, e) < 0)
			return -1;
	return status < 0 && !stop_requested() ? -1 : 0;
}

static void show_progress(struct dispatch *d)
{
	const struct campaign *c = &d->course->campaign;
	int length = 0;

	if (!c->front.count || !point_feasible(c->front.at[0]))
		length = snprintf(d->progress, sizeof d->progress, "nothing feasible yet");
	else if (c->problem->objectives > 1)
		length = snprintf(d->progress, sizeof d->progress, "%zu on the front", c->front.count);
	else
		length = snprintf(d->progress, sizeof d->progress, "best %.7g",
				  problem_signed(c->problem, 0, c->front.at[0]->f[0]));
	snprintf(d->progress + length, sizeof d->progress - (size_t)length, " after %zu", c->results.count);
	progress_add(1);
}

static void tell(struct dispatch *d, struct point *p)
{
	struct course *course = d->course;

	course_tell(course, p);
	/* Which of the finalists wins is known only at the end. */
	if (evaluator_needs_folders(d->evaluator) && !course->finalists.count)
		workspace_leave(&d->evaluator->workspace, p, &course->campaign.front);
	show_progress(d);
}

/* Tell what has finished, in the order it was asked. */
static void tell_finished(struct dispatch *d)
{
	const struct points *pending = &d->course->campaign.pending;

	for (size_t k = 0; k < pending->count;)
		if (pending->at[k]->status == POINT_PENDING)
			k++;
		else
			tell(d, pending->at[k]);
}

static void show_stream(const char *name, const struct task_output *stream)
{
	size_t skipped = stream->size > SHOWN_BYTES ? stream->size - SHOWN_BYTES : 0;

	if (stream->size)
		fprintf(stderr, "gaopt: the evaluator's %s:\n%s%s%s", name, skipped ? "..." : "",
			stream->bytes + skipped, stream->bytes[stream->size - 1] == '\n' ? "" : "\n");
}

/* Returns -1 if nothing has ever worked, and nothing is likely to. */
static int note_failure(struct dispatch *d, const struct task_result *result, const struct error *why, struct error *e)
{
	const struct campaign *c = &d->course->campaign;
	size_t design = MIN(MAX(c->method->design, LEAST_DESIGN), d->course->budget);
	bool cannot_start = result->status == NOT_FOUND || result->status == NOT_EXECUTABLE;
	bool all_failed = ++d->failed == d->evaluated && !c->front.count;
	bool design_is_in = (double)d->failed >= fmin((double)design, problem_points(c->problem));

	/* Failures come back sooner than successes: a count of them is not enough. */
	for (size_t k = 0; k < c->pending.count; k++)
		design_is_in &= c->pending.at[k]->id > design || c->pending.at[k]->status != POINT_PENDING;
	progress_erase();
	if (all_failed && (cannot_start || design_is_in)) {
		show_stream("stdout", &result->out);
		show_stream("stderr", &result->err);
		return error_set(e, "no evaluation has worked, of %zu; the last failed because %s", d->failed,
				 why->text);
	}
	if (d->failed <= FAILURES_TO_MENTION)
		cli_note("evaluation %zu failed: %s%s", (size_t)result->id, why->text,
			 d->failed == FAILURES_TO_MENTION ? " (no more are mentioned)" : "");
	return 0;
}

static int collect(struct dispatch *d, const struct task_result *result, struct error *e)
{
	struct attempt *attempt = result->context;
	struct point *p = attempt->point;
	struct error why;
	bool failed = (omen_await(result) && stop_requested()) || evaluator_collect(d->evaluator, result, p, &why) < 0;

	d->busy_s += result->seconds;
	/* A batch system's signal reaches the evaluators too, and that is no fault of the point. */
	if (failed && (stop_requested() || ++attempt->tries < d->tries)) {
		p->status = POINT_PENDING;
		return stop_requested() ? 0 : evaluator_submit(d->evaluator, d->executor, p, attempt, e);
	}
	free(attempt);
	d->evaluated++;
	if (logbook_append(d->log, p, e) < 0 || (failed && note_failure(d, result, &why, e) < 0))
		return -1;
	stats_phase("search");
	if (!d->batch)
		tell(d, p);
	else if (!executor_pending(d->executor))
		tell_finished(d);
	return 0;
}

/* The log may have ended in the middle of a batch. */
static int finish_batch(struct dispatch *d, struct error *e)
{
	const struct points *pending = &d->course->campaign.pending;

	for (size_t k = 0; k < pending->count && !course_is_over(d->course); k++)
		if (pending->at[k]->status == POINT_PENDING && start(d, pending->at[k], e) < 0)
			return -1;
	return 0;
}

/* Returns 1 while there is more to do. */
static int step(struct dispatch *d, struct error *e)
{
	struct task_result result;

	if (fill_slots(d, e) < 0)
		return -1;
	double left_s = d->deadline_s - clock_s();

	d->interruption = stop_requested() ? "a signal" : left_s <= 0 ? "the time limit" : NULL;
	if (d->interruption || course_is_over(d->course) || !executor_pending(d->executor))
		return 0;
	stats_phase("evaluate");
	int status = executor_wait(d->executor, left_s, &result, e);

	return status < 0 || (status > 0 && collect(d, &result, e) < 0) ? -1 : 1;
}

int dispatch_run(struct dispatch *d, struct error *e)
{
	int status = finish_batch(d, e) < 0 ? -1 : 1;

	omen_watch();
	progress_start(d->progress, (double)d->course->budget - (double)d->course->campaign.results.count);
	while (status > 0)
		status = step(d, e);
	if (status == 0)
		tell_finished(d);
	progress_end();
	return status;
}
