#include "evaluator/command.h"

#include <stdlib.h>
#include <string.h>

#include "base/cli.h"
#include "task/template.h"

static struct template *parse(const struct problem *problem, const char *const *words, bool is_shell_text,
			      struct error *e)
{
	const char **names = NEW(const char *, problem->n);

	for (size_t i = 0; i < problem->n; i++)
		names[i] = problem->variables[i].name;
	return template_parse(words, &(struct template_options){ names, problem->n, .quote_words = !is_shell_text }, e);
}

static int render_all_as(const struct command *c, const char *value, struct buffer *out, struct error *e)
{
	const char *items[MAX_VARIABLES];

	for (size_t i = 0; i < c->problem->n; i++)
		items[i] = value;
	buffer_clear(out);
	return template_render(c->template, &(struct template_values){ items, .count = c->problem->n }, out, e);
}

static int append_values(struct command *c, const char *const *words, struct error *e)
{
	text_list longer = { 0 };

	for (size_t k = 0; words[k]; k++)
		PUSH(&longer, words[k]);
	for (size_t i = 0; i < c->problem->n; i++)
		PUSH(&longer, alloc_printf("{%zu}", i + 1));
	PUSH(&longer, NULL);
	template_free(c->template);
	c->template = parse(c->problem, longer.items, !words[1], e);
	free(longer.items);
	return c->template ? 0 : -1;
}

int command_parse(struct command *c, const struct problem *problem, const char *const *words, enum command_kind kind,
		  struct error *e)
{
	struct buffer other = { 0 };

	*c = (struct command){ problem, .template = parse(problem, words, !words[1], e) };
	if (!c->template || render_all_as(c, "1", &c->text, e) < 0 || render_all_as(c, "2", &other, e) < 0)
		return -1;
	bool names_values = strcmp(c->text.data, other.data) != 0;

	buffer_free(&other);
	if (kind == COMMAND_WORKER) {
		template_free(c->template);
		c->template = NULL;
		return names_values ? error_set(e, "a worker reads its values from stdin, so its command names none")
				    : 0;
	}
	return kind == COMMAND_APPENDING && !names_values ? append_values(c, words, e) : 0;
}

int command_task(struct command *c, const struct point *p, struct task *task, struct error *e)
{
	char texts[MAX_VARIABLES][NUMBER_TEXT_SIZE];
	const char *items[MAX_VARIABLES];
	size_t n = c->problem->n;

	for (size_t i = 0; i < n; i++)
		items[i] = variable_text(&c->problem->variables[i], p->value[i], texts[i]);
	buffer_clear(&c->text);
	if (c->template) {
		int status =
			template_render(c->template, &(struct template_values){ items, n, .seq = p->id }, &c->text, e);

		*task = (struct task){ .id = p->id, .command = c->text.data };
		return status;
	}
	for (size_t i = 0; i < n; i++) {
		buffer_puts(&c->text, i ? "\t" : "");
		buffer_puts(&c->text, items[i]);
	}
	*task = (struct task){ .id = p->id, .input = c->text.data, .input_size = c->text.size };
	return 0;
}

int task_failure(const struct task_result *result, struct error *e)
{
	if (result->timed_out)
		return error_set(e, "it ran out of time");
	if (result->signal)
		return error_set(e, "it was ended by signal %d (%s)", result->signal, strsignal(result->signal));
	return result->status ? error_set(e, "it exited with status %d", result->status) : 0;
}
