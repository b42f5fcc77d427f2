#include "evaluator/evaluator.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Split SOURCE=FILE.  With no FILE, it is the source's own name, less the ending. */
static int split_pair(const char *pair, const char *ending, char **source, const char **file, struct error *e)
{
	char *rest = alloc_text(pair);

	*source = strsep(&rest, "=");
	if (!rest) {
		rest = alloc_text(basename(*source));
		rest[strlen(rest) - (text_ends(rest, ending) ? strlen(ending) : 0)] = '\0';
	}
	*file = rest;
	if (!*rest || *rest == '/' || text_starts(rest, "../") || strstr(rest, "/../"))
		return error_set(e, "%s: the evaluator's file must lie inside its private folder", pair);
	return 0;
}

static int load_files(struct evaluator *v, struct problem *problem, struct error *e)
{
	const struct evaluator_options *o = v->options;
	char *source;

	v->forms = NEW(struct form, o->templates.count);
	v->inputs = NEW(const char *, o->templates.count);
	v->instructions = NEW(struct instructions, o->instructions.count);
	v->outputs = NEW(const char *, o->instructions.count);
	for (size_t k = 0; k < o->templates.count; k++)
		if (split_pair(o->templates.items[k], ".tpl", &source, &v->inputs[k], e) < 0 ||
		    form_read(&v->forms[k], source, problem, e) < 0)
			return -1;
	for (size_t k = 0; k < o->instructions.count; k++)
		if (split_pair(o->instructions.items[k], ".ins", &source, &v->outputs[k], e) < 0 ||
		    instructions_read(&v->instructions[k], source, e) < 0)
			return -1;
	return 0;
}

static int load_scoring(struct evaluator *v, struct problem *problem, struct error *e)
{
	const struct evaluator_options *o = v->options;

	if (o->observed) {
		if (observed_read(&v->observed, o->observed, &o->objective_columns, o->metric, e) < 0)
			return -1;
		if (o->instructions.count && (v->observed.series != 1 || v->observed.numeric))
			return error_set(e, "%s: with instructions, wanted a column of names and one of values",
					 o->observed);
		v->columns = v->observed.columns;
		problem->objectives = v->observed.series;
		problem->maximize = o->metric != METRIC_RMSE;
	} else if (o->objective_columns.count) {
		problem->objectives = o->objective_columns.count;
		problem->constraints = o->constraint_columns.count;
		v->columns = NEW(struct column, problem_outputs(problem) + 1);
		for (size_t j = 0; j < problem->objectives; j++)
			v->columns[j].name = o->objective_columns.items[j];
		for (size_t j = 0; j < problem->constraints; j++)
			v->columns[problem->objectives + j].name = o->constraint_columns.items[j];
	}
	if (problem->objectives > MAX_OBJECTIVES || problem->constraints > MAX_CONSTRAINTS)
		return error_set(e, "there may be up to %d objectives and %d constraints", MAX_OBJECTIVES,
				 MAX_CONSTRAINTS);
	return 0;
}

bool evaluator_needs_folders(const struct evaluator *v)
{
	return v->options->copy || v->options->templates.count || v->options->instructions.count;
}

/* The command runs in its private folder, but "./model" may well mean the one here. */
static const char *find_program(const struct evaluator *v, const char *word)
{
	if (!evaluator_needs_folders(v) || *word == '/' || !strchr(word, '/') || access(word, X_OK) < 0)
		return word;
	char *copied = alloc_printf("%s/%s", v->options->copy ? v->options->copy : "/dev/null", word);
	bool is_copied = !text_starts(word, "../") && access(copied, X_OK) == 0;

	for (size_t k = 0; k < v->options->templates.count; k++)
		is_copied |= strcmp(v->inputs[k], word + (text_starts(word, "./") ? 2 : 0)) == 0;
	free(copied);
	return is_copied ? word : alloc_printf("%s/%s", get_current_dir_name(), word);
}

int evaluator_load(struct evaluator *v, const struct evaluator_options *o, struct problem *problem, struct error *e)
{
	text_list words = { 0 };

	*v = (struct evaluator){ .options = o, .problem = problem };
	if (load_files(v, problem, e) < 0 || load_scoring(v, problem, e) < 0)
		return -1;
	const char *program = find_program(v, o->words[0]);

	/* A lone word is shell text, which a path with a blank in it must not become. */
	if (program != o->words[0] && !o->words[1])
		PUSH(&words, "env");
	PUSH(&words, program);
	for (size_t k = 1; o->words[k - 1]; k++)
		PUSH(&words, o->words[k]);
	enum command_kind kind = o->worker ? COMMAND_WORKER : o->templates.count ? COMMAND_AS_GIVEN : COMMAND_APPENDING;

	return command_parse(&v->command, problem, words.items, kind, e);
}

void evaluator_configure(const struct evaluator *v, struct executor_options *options)
{
	struct buffer names = { 0 };

	if (!v->options->worker)
		return;
	options->worker = alloc_text(v->command.text.data);
	for (size_t i = 0; v->columns && i < v->problem->n; i++)
		buffer_printf(&names, "%s%s", i ? "\t" : "", v->problem->variables[i].name);
	options->worker_header = names.data;
}

void evaluator_describe(const struct evaluator *v, struct buffer *out)
{
	static const char *const metrics[] = { "rmse", "nse", "kge" };
	const struct evaluator_options *o = v->options;

	buffer_puts(out, "command");
	for (size_t k = 0; o->words[k]; k++)
		buffer_printf(out, " %s", o->words[k]);
	buffer_putc(out, '\n');
	if (o->copy)
		buffer_printf(out, "copy %s\n", o->copy);
	for (size_t k = 0; k < o->templates.count; k++)
		buffer_printf(out, "template %s %016" PRIx64 "\n", v->inputs[k],
			      hash_bytes(0, v->forms[k].text.data, v->forms[k].text.size));
	for (size_t k = 0; k < o->instructions.count; k++)
		buffer_printf(out, "instructions %s %016" PRIx64 "\n", v->outputs[k],
			      hash_bytes(0, v->instructions[k].source.data, v->instructions[k].source.size));
	for (const struct column *column = v->columns; column && column->name; column++)
		buffer_printf(out, "column %s\n", column->name);
	if (o->observed)
		buffer_printf(out, "observed %s %016" PRIx64 "\n", metrics[o->metric], v->observed.fingerprint);
}

/* A new file, so that a copied link to the original is not written through; a script stays executable. */
static int write_input(const struct evaluator *v, size_t k, const struct point *p, const char *path, struct error *e)
{
	struct buffer text = { 0 };

	unlink(path);
	FILE *file = fopen(path, "wxe");

	if (!file)
		return error_system(e, "%s", path);
	form_fill(&v->forms[k], v->problem, p, &text);
	bool failed = fwrite(text.data, 1, text.size, file) != text.size;

	if (text_starts(text.data, "#!"))
		fchmod(fileno(file), S_IRWXU);
	buffer_free(&text);
	return fclose(file) != 0 || failed ? error_system(e, "%s", path) : 0;
}

static int prepare_folder(const struct evaluator *v, const struct point *p, struct error *e)
{
	int status = workspace_enter(&v->workspace, p->id, e);

	/* A copied result of some earlier run must not pass for this one's. */
	for (size_t k = 0; k < v->options->instructions.count && status == 0; k++) {
		char *path = workspace_path(&v->workspace, p->id, v->outputs[k]);

		if (unlink(path) < 0 && errno != ENOENT)
			status = error_system(e, "%s", path);
		free(path);
	}
	for (size_t k = 0; k < v->options->templates.count && status == 0; k++) {
		char *path = workspace_path(&v->workspace, p->id, v->inputs[k]);

		status = write_input(v, k, p, path, e);
		free(path);
	}
	return status;
}

int evaluator_submit(struct evaluator *v, struct executor *executor, const struct point *p, void *context,
		     struct error *e)
{
	struct task task;
	bool private = evaluator_needs_folders(v);

	if (command_task(&v->command, p, &task, e) < 0 || (private && prepare_folder(v, p, e) < 0))
		return -1;
	char *folder = private ? workspace_path(&v->workspace, p->id, NULL) : NULL;

	task.context = context;
	task.directory = folder;
	int status = executor_submit(executor, &task, e);

	free(folder);
	return status;
}
