/* Resident workers: a line in, a line out. */
#include "base/progress.h"
#include "task/local.h"
#include <string.h>

#define FAILURE "FAIL"

/* Requests are sent ahead only as far as this much work, so that little can be stuck behind a slow one. */
#define AHEAD_S 1e-3
#define BATCH_S 0.2
#define FIRST_PATIENCE_S 0.2
#define SUSPICIOUS_SILENCE_S 10
enum { MOST_DEPTH = 64, MOST_BATCH = 4096 };

static bool accepts(const struct local *local, const struct slot *slot)
{
	return !slot->active || (!slot->job.killed && !slot->job.input_ends && slot->running.count < local->depth);
}

static void put_line(struct buffer *to, const char *line, size_t size)
{
	buffer_append(to, line, size);
	buffer_putc(to, '\n');
}

static int send_request(struct local *local, struct slot *slot, struct error *e)
{
	const char *header = local->options.worker_header;

	if (!slot->active) {
		slot->active = true;
		slot->has_answered = false;
		buffer_clear(&slot->header);
		if (job_start(&slot->job, local->options.worker, NULL, true, e))
			return -1;
		if (header)
			put_line(&slot->job.input, header, strlen(header));
	}
	if (!slot->running.count) {
		slot->since_s = clock_s();
		slot->patience_s = FIRST_PATIENCE_S;
	}
	tickets_add(&slot->running, tickets_take(&local->waiting));
	put_line(&slot->job.input, slot->running.last->task.input, slot->running.last->task.input_size);
	return 0;
}

int workers_dispatch(struct local *local, struct error *e)
{
	int count = local->executor.slots;

	for (int level = 0; level < local->depth && local->waiting.count; level++)
		for (struct slot *slot = local->slots; slot < local->slots + count && local->waiting.count; slot++)
			if (slot->running.count <= level && accepts(local, slot) && send_request(local, slot, e))
				return -1;
	for (struct slot *slot = local->slots; slot < local->slots + count; slot++) {
		if (!slot->job.input.size)
			continue;
		slot->job.input_ends |= local->batching;
		job_feed(&slot->job);
		if (!slot->job.running)
			local->next_look_s = 0;
	}
	return 0;
}

static bool marks_failure(const char *line, size_t size)
{
	size_t length = strlen(FAILURE);

	return size >= length && !memcmp(line, FAILURE, length) && (size == length || strchr(" \t:", line[length]));
}

static void take_answer(struct slot *slot, const char *line, size_t size, struct tickets *answered)
{
	struct ticket *ticket = tickets_take(&slot->running);

	ticket->result.status = marks_failure(line, size);

	/* Under a header, FAIL as a first cell is a row like any other. */
	bool is_output = !ticket->result.status ||
			 (slot->header.size && size > strlen(FAILURE) && line[strlen(FAILURE)] == '\t');

	if (is_output && slot->header.size)
		buffer_append(&ticket->out.memory, slot->header.data, slot->header.size);
	put_line(is_output ? &ticket->out.memory : &ticket->err.memory, line, size);
	tickets_add(answered, ticket);
}

static int read_answers(const struct local *local, struct slot *slot, struct tickets *answered, struct error *e)
{
	struct buffer *text = &slot->job.output[1].memory;
	size_t taken = 0;

	if (slot->job.output[1].file)
		return error_set(e, "a worker's answer is longer than 4 MB");
	for (const char *end; taken < text->size && (end = memchr(text->data + taken, '\n', text->size - taken));) {
		const char *line = text->data + taken;
		size_t size = end - line - (end > line && end[-1] == '\r');

		if (local->options.worker_header && !slot->header.size)
			put_line(&slot->header, line, size);
		else if (slot->running.count)
			take_answer(slot, line, size, answered);
		else
			return error_set(e, "a worker printed more lines than it was given: \"%.*s\"",
					 size < 80 ? (int)size : 80, line);
		taken = end + 1 - text->data;
	}
	if (taken) {
		text->size -= taken;
		memmove(text->data, text->data + taken, text->size + 1);
	}
	return 0;
}

static void adapt_depth(struct local *local, int answers, double each_s)
{
	double fitting = (local->batching ? BATCH_S : AHEAD_S) / each_s;

	local->suspects -= answers < local->suspects ? answers : local->suspects;
	if (!local->suspects)
		local->depth =
			(int)fmax(1, fmin(fmin(fitting, 2 * local->depth), local->batching ? MOST_BATCH : MOST_DEPTH));
}

static void settle_answers(struct local *local, struct slot *slot, struct tickets *answered, double now_s)
{
	double each_s = fmax(1e-9, now_s - slot->since_s) / answered->count;

	adapt_depth(local, answered->count, each_s);
	slot->has_answered = local->reassured = true;
	slot->patience_s = FIRST_PATIENCE_S + 2 * each_s;
	while (answered->count)
		local_settle(local, slot, tickets_take(answered), each_s);
}

static void handle_end(struct local *local, struct slot *slot, double now_s)
{
	const struct job *job = &slot->job;
	bool retired = slot->has_answered && !job->status && !job->signal && !job->killed;

	slot->active = false;
	capture_free(&slot->job.output[1]);
	buffer_clear(&slot->job.input);
	if (slot->running.count == 1 && !retired) {
		struct ticket *ticket = local_take_ended(slot);

		ticket->result.status += !task_failed(&ticket->result);
		if (!job->killed)
			buffer_printf(&ticket->err.memory, "the worker ended without answering \"%.80s\"\n",
				      ticket->task.input);
		local_settle(local, slot, ticket, now_s - slot->since_s);
	} else if (slot->running.count) {
		/* Answers may have died with it, so the first one left need not be the cause. */
		local->suspects += slot->running.count;
		local->depth = 1;
		tickets_put_back(&local->waiting, &slot->running);
	}
}

static void look_into_silence(struct local *local, struct slot *slot, double silent_s)
{
	slot->patience_s *= 2;
	if (local->batching || job_starves(&slot->job)) {
		if (!local->batching)
			cli_note(
				"the worker waits for input without having answered, as when it buffers its output; it "
				"is now restarted for each batch of tasks.  To avoid that, flush after every line");
		local->batching = local->reassured = slot->job.input_ends = true;
		job_feed(&slot->job);
	} else if (!local->reassured && silent_s > SUSPICIOUS_SILENCE_S) {
		cli_note(
			"no answer from any worker in %.0f s: if tasks take less, it must flush its output after every "
			"line",
			silent_s);
		local->reassured = true;
	}
}

int worker_advance(struct local *local, struct slot *slot, double now_s, struct error *e)
{
	const struct job *job = &slot->job;
	struct buffer *text = &slot->job.output[1].memory;
	struct tickets answered = { 0 };

	if (!job->running && !job->status && !job->signal && text->size && text->data[text->size - 1] != '\n')
		buffer_putc(text, '\n');

	int status = job->killed ? 0 : read_answers(local, slot, &answered, e);

	if (answered.count)
		settle_answers(local, slot, &answered, now_s);
	if (!job->running)
		handle_end(local, slot, now_s);
	else if (slot->running.count && !job->input_ends && !job->killed && now_s - slot->since_s > slot->patience_s)
		look_into_silence(local, slot, now_s - slot->since_s);
	return status;
}
