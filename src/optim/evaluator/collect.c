/* From what an evaluation printed or wrote to its objectives and constraints. */
#include <stdlib.h>
#include <string.h>

#include "evaluator/evaluator.h"
#include "evaluator/numbers.h"
#include "io/claims.h"
#include "io/input.h"

static int read_last_row(const struct evaluator *v, struct table *table, double *f, struct error *e)
{
	bool any = false;
	int status;

	while ((status = table_next(table, e)) > 0) {
		any = true;
		for (size_t j = 0; j < problem_outputs(v->problem); j++)
			f[j] = number_in_cell(table, (int)j);
	}
	return status < 0 || any ? status : error_set(e, "its table has no rows");
}

static int read_output(const struct evaluator *v, const char *text, size_t size, double *f, struct error *e)
{
	if (!v->columns)
		return numbers_read(text, size, f, problem_outputs(v->problem), e);
	struct table *table = table_of_input(input_of_bytes("its output", text, size), v->columns, e);

	if (!table)
		return -1;
	int status = v->options->observed ? observed_score(&v->observed, table, f, e) : read_last_row(v, table, f, e);

	table_close(table);
	return status;
}

/* What the evaluator would have printed: a row for each name if there are measurements, else a column. */
static void tabulate(const struct evaluator *v, const reading_list *readings, struct buffer *out)
{
	const struct observed *observed = v->options->observed ? &v->observed : NULL;

	if (observed)
		buffer_printf(out, "%s\t%s\n", observed->columns[0].name,
			      observed->keyed ? observed->columns[1].name : "_");
	for (size_t k = 0; v->columns && !observed && k < readings->count; k++)
		buffer_printf(out, "%s%c", readings->items[k].name, k + 1 < readings->count ? '\t' : '\n');
	for (size_t k = 0; k < readings->count; k++) {
		buffer_printf(out, "%s%.17g", k && !observed ? "\t" : "", readings->items[k].value);
		if (observed)
			buffer_printf(out, "\t%s\n", readings->items[k].name);
	}
	buffer_putc(out, '\n');
}

static int read_files(const struct evaluator *v, struct point *p, struct error *e)
{
	reading_list readings = { 0 };
	struct buffer text = { 0 };
	int status = 0;

	for (size_t k = 0; k < v->options->instructions.count && status == 0; k++) {
		char *path = workspace_path(&v->workspace, p->id, v->outputs[k]);

		buffer_clear(&text);
		status = input_slurp(path, &text, e);
		claim_release(path);
		if (status == 0)
			status = instructions_follow(&v->instructions[k], text.data, &readings, e);
		free(path);
	}
	if (status == 0) {
		buffer_clear(&text);
		tabulate(v, &readings, &text);
		status = read_output(v, text.data, text.size, p->f, e);
	}
	buffer_free(&text);
	free(readings.items);
	return status;
}

static int read_results(const struct evaluator *v, const struct task_result *result, struct point *p, struct error *e)
{
	const struct task_output *out = &result->out;

	if (task_failure(result, e) < 0)
		return -1;
	if ((v->options->instructions.count ? read_files(v, p, e) : read_output(v, out->bytes, out->size, p->f, e)) < 0)
		return -1;
	for (size_t j = 0; j < problem_outputs(v->problem); j++) {
		if (!isfinite(p->f[j]))
			return error_set(e, "its result number %zu is not a finite number", j + 1);
		p->f[j] = problem_signed(v->problem, j, p->f[j]);
	}
	return 0;
}

int evaluator_collect(const struct evaluator *v, const struct task_result *result, struct point *p, struct error *e)
{
	p->seconds = result->seconds;
	if (read_results(v, result, p, e) == 0) {
		point_succeed(v->problem, p);
		return 0;
	}
	memset(p->f, 0, problem_outputs(v->problem) * sizeof *p->f);
	p->status = result->timed_out ? POINT_TIMEOUT : POINT_FAILED;
	return -1;
}
