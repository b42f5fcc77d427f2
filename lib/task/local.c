#include "task/local.h"
#include "base/progress.h"
#include "par/ranks.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define DYING_POLL_S 0.01
#define WORKER_FAREWELL_S 5
#define MOST_UNPOLLED_S 2e-3

void local_settle(struct local *local, struct slot *slot, struct ticket *ticket, double seconds)
{
	struct task_result *result = &ticket->result;

	result->id = ticket->task.id;
	result->context = ticket->task.context;
	result->rank = rank_self();
	result->slot = slot->job.seat.number;
	result->start_s = local->epoch_s + slot->since_s;
	result->seconds = seconds;
	slot->since_s += seconds;
	if (!task_failed(result) || ++ticket->tries >= local->options.tries) {
		tickets_add(&local->done, ticket);
		return;
	}
	capture_free(&ticket->out);
	capture_free(&ticket->err);
	*result = (struct task_result){ 0 };
	tickets_add(&local->waiting, ticket);
}

struct ticket *local_take_ended(struct slot *slot)
{
	struct ticket *ticket = tickets_take(&slot->running);

	ticket->result.timed_out = slot->job.killed;
	ticket->result.status = slot->job.killed ? -1 : slot->job.status;
	ticket->result.signal = slot->job.killed ? SIGTERM : slot->job.signal;
	return ticket;
}

static void pass_lines(const struct local *local, struct slot *slot, int stream)
{
	struct capture *capture = &slot->job.output[stream];
	struct buffer *text = &capture->memory;
	const char *last = text->size && !capture->file ? memrchr(text->data, '\n', text->size) : NULL;

	if (!last)
		return;

	size_t size = last + 1 - text->data;

	local->options.take_lines(slot->running.first->task.context, slot->job.seat.number, stream, text->data, size);
	text->size -= size;
	memmove(text->data, last + 1, text->size + 1);
}

static void command_advance(struct local *local, struct slot *slot)
{
	for (int stream = 1; stream <= 2 && local->options.take_lines; stream++)
		pass_lines(local, slot, stream);
	if (slot->job.running)
		return;

	struct ticket *ticket = local_take_ended(slot);

	ticket->out = slot->job.output[1];
	ticket->err = slot->job.output[2];
	slot->job.output[1] = slot->job.output[2] = (struct capture){ 0 };
	slot->active = false;
	local_settle(local, slot, ticket, clock_s() - slot->since_s);
}

static int command_start(struct local *local, struct slot *slot, struct error *e)
{
	tickets_add(&slot->running, tickets_take(&local->waiting));

	const struct task *task = &slot->running.first->task;

	slot->active = true;
	slot->since_s = clock_s();
	seat_take(&slot->job.seat, task->id, task->directory);
	if (job_start(&slot->job, task->command, task->directory, task->input, e))
		return -1;
	if (task->input && slot->job.running) {
		slot->job.lent_input = (struct task_output){ task->input, task->input_size };
		slot->job.input_ends = true;
		job_feed(&slot->job);
	}
	command_advance(local, slot);
	return 0;
}

static int commands_dispatch(struct local *local, struct error *e)
{
	for (int i = 0; i < local->executor.slots && local->waiting.count; i++)
		while (!local->slots[i].active && local->waiting.count)
			if (command_start(local, &local->slots[i], e))
				return -1;
	return 0;
}

static int dispatch(struct local *local, struct error *e)
{
	return local->options.worker ? workers_dispatch(local, e) : commands_dispatch(local, e);
}

/* Kill the job if its task is overdue.  Returns how long until the slot needs a look whatever happens. */
static double mind_the_time(const struct local *local, struct slot *slot, double now_s)
{
	bool timed = local->options.timeout_s > 0 && slot->running.count;
	double left_s = timed ? slot->since_s + local->options.timeout_s - now_s : INFINITY;

	if (!slot->job.running)
		return INFINITY;
	if (left_s <= 0 && !slot->job.killed)
		job_kill(&slot->job);
	return slot->job.killed ? DYING_POLL_S : left_s;
}

/* Returns 1 if the caller is wanted, by a signal or by the descriptor that it watches. */
static int poll_slots(struct local *local, double timeout_s, struct error *e)
{
	int count = local->executor.slots;
	struct pollfd *watched = &local->watch[count * JOB_WATCH_COUNT];

	for (int i = 0; i < count; i++)
		job_watch(&local->slots[i].job, &local->watch[i * JOB_WATCH_COUNT]);
	*watched = (struct pollfd){ local->executor.watched_fd, POLLIN, 0 };
	if (ppoll(local->watch, count * JOB_WATCH_COUNT + 1, &(struct timespec){ 0, (long)(timeout_s * 1e9) }, NULL) <
	    0)
		return errno == EINTR ? 1 : error_system(e, "cannot wait for tasks");

	double now_s = clock_s();

	local->next_look_s = INFINITY;
	local->polled_s = now_s;
	for (int i = 0; i < count; i++) {
		struct slot *slot = &local->slots[i];

		if (!slot->active)
			continue;
		if (job_advance(&slot->job, &local->watch[i * JOB_WATCH_COUNT], e))
			return -1;
		if (!local->options.worker)
			command_advance(local, slot);
		else if (worker_advance(local, slot, now_s, e))
			return -1;
		local->next_look_s = fmin(local->next_look_s, now_s + mind_the_time(local, slot, now_s));
	}
	return watched->revents != 0;
}

static int local_wait(struct executor *executor, double timeout_s, struct task_result *result, struct error *e)
{
	struct local *local = (struct local *)executor;
	double now_s = local->done.count ? 0 : clock_s(), until_s = now_s + timeout_s;

	ticket_free(local->returned);
	local->returned = NULL;
	for (bool waited = false; !local->done.count; now_s = clock_s()) {
		if (dispatch(local, e))
			return -1;
		if (local->done.count)
			break;
		if (waited)
			return 0;

		double wait_s = fmin(until_s, local->next_look_s) - now_s;
		double first_timeout_s = local->options.timeout_s > 0 ? local->options.timeout_s : INFINITY;
		int wanted = poll_slots(local, fmax(0, fmin(wait_s, first_timeout_s)), e);

		if (wanted < 0)
			return -1;
		waited = wanted || clock_s() >= until_s;
	}

	struct ticket *ticket = local->returned = tickets_take(&local->done);

	*result = ticket->result;
	return capture_view(&ticket->out, &result->out, e) || capture_view(&ticket->err, &result->err, e) ? -1 : 1;
}

static int local_submit(struct executor *executor, const struct task *task, struct error *e)
{
	struct local *local = (struct local *)executor;

	/* A long series of starts must not keep us from the tasks that run, nor count towards their times. */
	if (!local->options.worker && clock_s() - local->polled_s > MOST_UNPOLLED_S && poll_slots(local, 0, e) < 0)
		return -1;
	tickets_add(&local->waiting, ticket_new(task));
	/* Quick workers get their requests together, at the next wait. */
	return local->depth > 1 || local->batching ? 0 : dispatch(local, e);
}

static int local_capacity(const struct executor *executor)
{
	return executor->slots * ((const struct local *)executor)->depth;
}

/* Workers with nothing to do see their input end, and get a while to finish by themselves. */
static int local_dismiss_workers(struct executor *executor, struct error *e)
{
	struct local *local = (struct local *)executor;
	double until_s = clock_s() + WORKER_FAREWELL_S;
	int wanted = 0;

	local->dismissed = true;
	local->executor.watched_fd = -1;
	local->next_look_s = INFINITY;
	for (int i = 0; i < local->executor.slots; i++) {
		local->slots[i].job.input_ends = true;
		job_feed(&local->slots[i].job);
	}
	for (int i = 0; i < local->executor.slots; i++)
		while (!wanted && local->slots[i].job.running && clock_s() < until_s)
			wanted = poll_slots(local, LONGEST_WAIT_S, e);
	return wanted < 0 ? -1 : 0;
}

static void local_close(struct executor *executor)
{
	struct local *local = (struct local *)executor;
	ARRAY(struct job *) running = { 0 };

	if (!executor->pending && !local->dismissed)
		local_dismiss_workers(executor, &(struct error){ "" });
	for (int i = 0; i < executor->slots; i++)
		if (local->slots[i].job.running)
			PUSH(&running, &local->slots[i].job);
	jobs_kill(running.items, (int)running.count);
	free(running.items);
	for (int i = 0; i < executor->slots; i++) {
		job_free(&local->slots[i].job);
		tickets_free(&local->slots[i].running);
		buffer_free(&local->slots[i].header);
	}
	guard_end(&local->guard);
	tickets_free(&local->waiting);
	tickets_free(&local->done);
	ticket_free(local->returned);
	close(local->empty_input);
	free(local->slots);
	free(local->watch);
	free(local);
}

static void make_slots(struct local *local, const struct seats *seats)
{
	const struct executor_options *options = &local->options;

	local->executor.slots = seats->count;
	local->slots = NEW(struct slot, seats->count);
	local->watch = NEW(struct pollfd, seats->count * JOB_WATCH_COUNT + 1);
	for (int i = 0; i < seats->count; i++) {
		struct job *job = &local->slots[i].job;

		job_init(job);
		seat_make(&job->seat, seats, i);
		job->shell = &local->shell;
		job->lineage = &local->guard.watched[i];
		job->empty_input = local->empty_input;
		job->captured[1] = options->worker || !options->share_streams;
		job->captured[2] = !options->worker && !options->share_streams;
	}
}

struct executor *executor_open_local(const struct executor_options *options, struct error *e)
{
	static const struct executor_backend backend = { local_capacity, local_submit, local_wait,
							 local_dismiss_workers, local_close };
	struct local *local = NEW(struct local, 1);
	struct timespec now;
	struct seats seats;

	clock_gettime(CLOCK_REALTIME, &now);
	local->epoch_s = now.tv_sec + now.tv_nsec * 1e-9 - clock_s();
	local->executor = (struct executor){ .backend = &backend, .watched_fd = -1 };
	local->options = *options;
	local->depth = 1;
	local->empty_input = open("/dev/null", O_RDONLY | O_CLOEXEC);
	/* If our parent left this ignored, exit statuses would be thrown away. */
	signal(SIGCHLD, SIG_DFL);

	bool failed = seats_plan(&seats, options, e) || shell_choose(&local->shell, e) ||
		      guard_start(&local->guard, seats.count, e);

	if (failed)
		local_close(&local->executor);
	else
		make_slots(local, &seats);
	seats_free(&seats);
	return failed ? NULL : &local->executor;
}
