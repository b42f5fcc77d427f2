#include "run/present.h"
#include "run/results.h"
#include <string.h>

int presenter_start(struct presenter *p, const struct settings *s, const struct tasks *tasks, struct error *e)
{
	*p = (struct presenter){ .settings = s, .names = tasks_template_options(tasks) };
	p->collector.names = tasks_column_names(tasks);
	p->names.plain = true;
	if (!s->tag)
		return 0;

	const char *all_values = s->marker ? s->marker : "{}";

	p->tag_template =
		template_parse((const char *[]){ s->tag_template ? s->tag_template : all_values, NULL }, &p->names, e);
	return p->tag_template ? 0 : -1;
}

void presenter_free(struct presenter *p)
{
	template_free(p->tag_template);
	collector_free(&p->collector);
	buffer_free(&p->tag);
	buffer_free(&p->streams[1]);
	buffer_free(&p->streams[2]);
}

static struct task_output contents(const struct buffer *buffer)
{
	return (struct task_output){ buffer->data, buffer->size };
}

static void start_stream(struct presenter *p, const struct template_values *values, int stream)
{
	struct error never;

	buffer_clear(&p->streams[stream]);
	buffer_clear(&p->tag);
	if (p->tag_template) {
		template_render(p->tag_template, values, &p->tag, &never);
		buffer_putc(&p->tag, '\t');
	}
}

static void put_lines(struct presenter *p, int stream, struct task_output text)
{
	for (size_t at = 0, size; at < text.size; at += size) {
		const char *end = memchr(text.bytes + at, '\n', text.size - at);

		size = end ? (size_t)(end - text.bytes) + 1 - at : text.size - at;
		buffer_append(&p->streams[stream], p->tag.data, p->tag.size);
		buffer_append(&p->streams[stream], text.bytes + at, size);
	}
}

struct task_output present_command(struct presenter *p, const struct template_values *values, const char *command)
{
	start_stream(p, values, 1);
	put_lines(p, 1, (struct task_output){ command, strlen(command) });
	buffer_putc(&p->streams[1], '\n');
	return contents(&p->streams[1]);
}

struct task_output present_lines(struct presenter *p, const struct template_values *values, int stream,
				 struct task_output text)
{
	if (!p->tag_template || !text.size)
		return text;
	start_stream(p, values, stream);
	put_lines(p, stream, text);
	return contents(&p->streams[stream]);
}

/* What is not a table, or comes from a command that failed, goes to stderr. */
static void present_table(struct presenter *p, const struct template_values *values, struct report *report)
{
	struct task_result *result = &report->result;
	struct buffer *err = &p->streams[2];
	struct error why;
	int got = task_failed(result) && !p->settings->worker ? -1
							      : collect_table(&p->collector, values, result->out, &why);

	if (got >= 0) {
		result->out = contents(&p->collector.rows);
		report->header = got ? p->collector.header.data : "";
		return;
	}
	buffer_clear(err);
	buffer_append(err, result->out.bytes, result->out.size);
	buffer_append(err, result->err.bytes, result->err.size);
	if (!task_failed(result)) {
		buffer_printf(err, "stealrun: task %llu counts as failed: %s\n", (unsigned long long)result->id,
			      why.text);
		result->status = 1;
	}
	result->err = contents(err);
	result->out.size = 0;
}

int present_report(struct presenter *p, const struct template_values *values, struct report *report, struct error *e)
{
	const struct settings *s = p->settings;
	struct task_result *result = &report->result;
	size_t filed_bytes = 0;

	report->header = "";
	if (s->results) {
		if (results_write(s->results, &p->names, values, result, e))
			return -1;
		filed_bytes = result->out.size;
		result->out.size = result->err.size = 0;
	}
	if (s->collect) {
		present_table(p, values, report);
	} else if (s->verbose && !s->ungroup && !s->line_buffer) {
		present_command(p, values, report->command);
		put_lines(p, 1, result->out);
		result->out = contents(&p->streams[1]);
	} else {
		result->out = present_lines(p, values, 1, result->out);
	}
	result->err = present_lines(p, values, 2, result->err);
	report->out_bytes += result->out.size + filed_bytes;
	return 0;
}
