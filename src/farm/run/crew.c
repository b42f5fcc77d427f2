#include "run/crew.h"
#include "par/hosts.h"
#include "par/ranks.h"
#include <stdlib.h>
#include <string.h>

/* What a running task's report will need.  Its command is followed by its values. */
struct started {
	struct crew *crew;
	uint64_t position, seq, sent_bytes, printed_bytes;
	bool stolen;
	size_t value_count;
	char command[];
};

static struct template_values values_of(struct started *started, int slot)
{
	struct crew *crew = started->crew;

	values_list(strchr(started->command, '\0') + 1, started->value_count, &crew->values);
	return (struct template_values){ crew->values.items, crew->values.count, started->seq, tasks_count(crew->tasks),
					 slot };
}

static void print_lines(void *context, int slot, int stream, const char *bytes, size_t size)
{
	struct started *started = context;
	struct template_values values = values_of(started, slot);
	struct task_output text =
		present_lines(&started->crew->presenter, &values, stream, (struct task_output){ bytes, size });

	ledger_print(started->crew->ledger, stream, text.bytes, text.size);
	fflush(stdout);
	started->printed_bytes += stream == 1 ? text.size : 0;
}

int crew_open(struct crew *crew, int slots, struct error *e)
{
	const struct settings *s = crew->settings;
	const text_list *names = tasks_column_names(crew->tasks);
	struct executor_options options = {
		.slots = slots, .gpus = s->gpus, .timeout_s = s->timeout_s, .tries = (int)s->tries
	};

	for (size_t i = 0; i < names->count; i++)
		buffer_printf(&crew->worker_header, i ? "\t%s" : "%s", names->items[i]);
	options.worker = tasks_worker(crew->tasks);
	options.worker_header = s->collect ? crew->worker_header.data : NULL;
	options.share_streams = s->ungroup;
	options.take_lines = s->line_buffer ? print_lines : NULL;
	if (presenter_start(&crew->presenter, s, crew->tasks, e))
		return -1;
	crew->executor = relay_chosen(&s->relay) ? executor_open_relay(&s->relay, &options, e)
						 : executor_open_local(&options, e);
	return crew->executor ? 0 : -1;
}

void crew_close(struct crew *crew)
{
	if (!crew->executor)
		return;
	executor_close(crew->executor);
	crew->executor = NULL;
	presenter_free(&crew->presenter);
	made_task_free(&crew->made);
	buffer_free(&crew->worker_header);
	free(crew->values.items);
	free(crew->last_ended);
}

static int check_request(const struct made_task *task, struct error *e)
{
	for (size_t i = 0; i < task->items.count; i++)
		if (strpbrk(task->items.items[i], task->items.count > 1 ? "\t\n" : "\n"))
			return error_set(
				e, "task %llu: a value holds a TAB or a newline, which a worker would take for its end",
				(unsigned long long)task->values.seq);
	return 0;
}

int crew_start(struct crew *crew, uint64_t position, bool stolen, struct error *e)
{
	const struct settings *s = crew->settings;
	struct made_task *made = &crew->made;

	tasks_make(crew->tasks, remainder_task(crew->remainder, position), 0, made);
	if (s->worker && check_request(made, e))
		return -1;
	if (s->verbose && (s->ungroup || s->line_buffer)) {
		struct task_output line = present_command(&crew->presenter, &made->values, made->command.data);

		ledger_print(crew->ledger, 1, line.bytes, line.size);
		fflush(stdout);
	}

	struct started *started = alloc_resize(NULL, sizeof *started + made->command.size + 1 + made->row.text.size, 1);
	struct task task = { .id = made->values.seq, .context = started, .input_size = made->input.size };

	*started = (struct started){ crew, position, task.id, task.input_size, 0, stolen, made->row.count };
	memcpy(mempcpy(started->command, made->command.data, made->command.size + 1), made->row.text.data,
	       made->row.text.size);
	task.command = s->worker ? NULL : started->command;
	task.input = made->input.bytes;
	task.input_lasts = made->input_lasts;
	return executor_submit(crew->executor, &task, e);
}

int crew_wait(struct crew *crew, double timeout_s, struct report *report, struct error *e)
{
	const struct settings *s = crew->settings;
	struct task_result result;
	int got = executor_wait(crew->executor, timeout_s, &result, e);

	if (got <= 0)
		return got;

	struct started *started = result.context;
	struct template_values values = values_of(started, result.slot);

	free(crew->last_ended);
	crew->last_ended = started;
	*report = (struct report){ .result = result,
				   .position = started->position,
				   .stolen = started->stolen,
				   .command = started->command,
				   .sent_bytes = started->sent_bytes,
				   .out_bytes = started->printed_bytes };
	report->lane = crew->first_lane + (result.slot - 1) % executor_slots(crew->executor);
	report->host = rank_count() > 1 && s->joblog ? host_self()->name : ":";
	return present_report(&crew->presenter, &values, report, e) ? -1 : 1;
}
