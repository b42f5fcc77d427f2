#include "input/tasks.h"
#include "base/map.h"
#include "task/shell.h"
#include <stdlib.h>
#include <string.h>

/* Linux takes 128 kB in one argument, which for a shell is the whole command. */
enum { MOST_COMMAND_BYTES = 120000 };

struct tasks {
	const struct settings *settings;
	struct rows *rows;
	struct template *template;
	struct buffer worker;
	text_list column_names;
	uint64_t rows_per_task;
	ARRAY(uint64_t) row_ends; /* with -X and -m, for each task */
};

struct template_options tasks_template_options(const struct tasks *tasks)
{
	const struct settings *s = tasks->settings;
	const text_list *names = rows_names(tasks->rows);

	return (struct template_options){ .names = names->items,
					  .name_count = names->count,
					  .any_case = s->table,
					  .marker = s->marker,
					  .plus = s->plus };
}

static int parse_command(struct tasks *tasks, struct error *e)
{
	const struct settings *s = tasks->settings;
	struct template_options options = tasks_template_options(tasks);
	const char *const *words = s->command.items, *const lines_as_they_are[] = { "{}", NULL };

	if (s->worker) {
		for (size_t i = 0; words[i]; i++) {
			buffer_puts(&tasks->worker, i ? " " : "");
			(s->quote_words ? shell_put_word : buffer_puts)(&tasks->worker, words[i]);
		}
		return 0;
	}
	options.append = !s->pipe;
	options.check_names = s->table || s->sweep.count;
	options.quote_words = s->quote_words;
	options.repeat_word = s->fill_repeating;
	if (!words[0])
		options = (struct template_options){ .plain = true };
	tasks->template = template_parse(words[0] ? words : lines_as_they_are, &options, e);
	return tasks->template ? 0 : -1;
}

void values_list(const char *text, size_t count, text_list *items)
{
	for (items->count = 0; items->count < count; text = strchr(text, '\0') + 1)
		PUSH(items, text);
}

static void make_request(const struct tasks *tasks, struct made_task *task)
{
	buffer_append(&task->command, tasks->worker.data, tasks->worker.size);
	for (size_t i = 0; i < task->items.count; i++) {
		if (i)
			buffer_putc(&task->joined_input, '\t');
		buffer_puts(&task->joined_input, task->items.items[i]);
		buffer_putc(&task->command, ' ');
		shell_put_word(&task->command, task->items.items[i]);
	}
	task->input = (struct span){ task->joined_input.data, task->joined_input.size };
}

/* A value that cannot go into the command makes its own task fail, and no other. */
static void make_command(const struct tasks *tasks, struct made_task *task)
{
	struct error why;

	if (!template_render(tasks->template, &task->values, &task->command, &why))
		return;
	error_prefix(&why, "stealrun");
	buffer_clear(&task->command);
	buffer_puts(&task->command, "printf '%s\\n' ");
	shell_quote(&task->command, why.text);
	buffer_puts(&task->command, " >&2; false");
}

static void make_block(const struct source *source, uint64_t i, struct made_task *task)
{
	struct span header = source_header(source);

	task->input = source_item(source, i);
	task->input_lasts = source_ended(source) && !header.size;
	if (!header.size)
		return;
	buffer_append(&task->joined_input, header.bytes, header.size);
	buffer_append(&task->joined_input, task->input.bytes, task->input.size);
	task->input = (struct span){ task->joined_input.data, task->joined_input.size };
}

static void make_from_rows(struct tasks *tasks, uint64_t first, uint64_t end, struct made_task *task)
{
	const struct settings *s = tasks->settings;

	task->row.count = 0;
	buffer_clear(&task->row.text);
	buffer_clear(&task->command);
	buffer_clear(&task->joined_input);
	if (s->pipe)
		make_block(rows_first_source(tasks->rows), first, task);
	for (uint64_t i = first; i < end && s->rows_per_task && !s->pipe; i++)
		rows_get(tasks->rows, i, &task->row);
	values_list(task->row.text.data, task->row.count, &task->items);
	task->values.items = task->items.items;
	task->values.count = task->items.count;
	if (s->worker)
		make_request(tasks, task);
	else
		make_command(tasks, task);
}

void tasks_make(struct tasks *tasks, uint64_t i, int slot, struct made_task *task)
{
	uint64_t first = i * tasks->rows_per_task, end = first + tasks->rows_per_task, rows = rows_count(tasks->rows);

	if (tasks->settings->fill) {
		first = i ? tasks->row_ends.items[i - 1] : 0;
		end = tasks->row_ends.items[i];
	}
	task->values = (struct template_values){ .seq = i + 1, .total = tasks_count(tasks), .slot = slot };
	make_from_rows(tasks, first, end < rows ? end : rows, task);
}

void made_task_free(struct made_task *task)
{
	buffer_free(&task->row.text);
	buffer_free(&task->command);
	buffer_free(&task->joined_input);
	free(task->items.items);
}

/* -X and -m: an even share of the rows for each slot, cut wherever the command would grow too long. */
static void fill_commands(struct tasks *tasks, int slots)
{
	uint64_t rows = rows_count(tasks->rows), share = (rows + slots - 1) / slots, first = 0;
	struct made_task task = { 0 };

	if (tasks->settings->rows_per_task > 0 && tasks->rows_per_task < share)
		share = tasks->rows_per_task;
	make_from_rows(tasks, 0, 0, &task);

	size_t bare = task.command.size, size = bare;

	for (uint64_t i = 0; i < rows; i++) {
		make_from_rows(tasks, i, i + 1, &task);

		/* Each use of a value also brings a blank, which at most doubles its length. */
		size_t grown = task.command.size > bare ? task.command.size - bare : 0, more = 2 * grown + 1;

		if (i > first && (i - first == share || size + more > MOST_COMMAND_BYTES)) {
			PUSH(&tasks->row_ends, first = i);
			size = bare;
		}
		size += more;
	}
	if (rows)
		PUSH(&tasks->row_ends, rows);
	made_task_free(&task);
}

static void name_columns(struct tasks *tasks)
{
	const text_list *names = rows_names(tasks->rows);

	for (size_t i = 0; i < names->count && !tasks->settings->pipe; i++)
		PUSH(&tasks->column_names,
		     names->items[i] && *names->items[i] ? alloc_text(names->items[i]) : alloc_printf("arg%zu", i + 1));
}

struct tasks *tasks_open(const struct settings *s, bool may_stream, int slots, struct error *e)
{
	struct tasks *tasks = NEW(struct tasks, 1);
	/* {##} is the number of tasks; without a header, only the widest row tells how many columns there are. */
	bool needs_all = s->fill || s->plus || (s->collect && s->colsep && !s->header);

	tasks->settings = s;
	tasks->rows_per_task = s->rows_per_task > 0 && !s->pipe ? s->rows_per_task : 1;
	if (!(tasks->rows = rows_open(s, may_stream && !needs_all, e)) || parse_command(tasks, e)) {
		tasks_close(tasks);
		return NULL;
	}
	name_columns(tasks);
	if (s->fill)
		fill_commands(tasks, slots);
	return tasks;
}

void tasks_close(struct tasks *tasks)
{
	if (!tasks)
		return;
	for (size_t i = 0; i < tasks->column_names.count; i++)
		free((char *)tasks->column_names.items[i]);
	rows_close(tasks->rows);
	template_free(tasks->template);
	buffer_free(&tasks->worker);
	free(tasks->column_names.items);
	free(tasks->row_ends.items);
	free(tasks);
}

uint64_t tasks_count(const struct tasks *tasks)
{
	uint64_t rows = rows_count(tasks->rows);

	if (tasks->settings->fill)
		return tasks->row_ends.count;
	return rows / tasks->rows_per_task + (rows % tasks->rows_per_task && rows_ended(tasks->rows));
}

bool tasks_all_known(const struct tasks *tasks)
{
	return rows_ended(tasks->rows);
}

int tasks_read(struct tasks *tasks, uint64_t i, bool may_wait, struct error *e)
{
	return rows_read(tasks->rows, i * tasks->rows_per_task, (i + 1) * tasks->rows_per_task, may_wait, e);
}

const text_list *tasks_column_names(const struct tasks *tasks)
{
	return &tasks->column_names;
}

const char *tasks_worker(const struct tasks *tasks)
{
	return tasks->worker.data;
}

static uint64_t hash_text(uint64_t seed, const char *text)
{
	return text ? hash_bytes(seed, text, strlen(text) + 1) : seed + 1;
}

uint64_t tasks_fingerprint(struct tasks *tasks)
{
	const struct settings *s = tasks->settings;
	uint64_t shape[] = {
		tasks_count(tasks), s->worker, s->collect, s->tag, s->verbose, s->trim, s->joblog != NULL
	};
	uint64_t hash = hash_bytes(rows_fingerprint(tasks->rows), shape, sizeof shape);
	struct made_task first = { 0 };

	if (tasks_count(tasks))
		tasks_make(tasks, 0, 0, &first);
	for (size_t i = 0; i < s->command.count; i++)
		hash = hash_text(hash, s->command.items[i]);
	hash = hash_text(hash_text(hash_text(hash, first.command.data), s->tag_template), s->colsep);
	made_task_free(&first);
	return hash;
}
