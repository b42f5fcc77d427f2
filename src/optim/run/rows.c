#include "run/rows.h"

#include <string.h>

#include "base/alloc.h"
#include "problem/declare.h"

enum { ID, STATUS, FIRST_VARIABLE };

static const char *const status_names[] = { [POINT_OK] = "ok", [POINT_FAILED] = "failed", [POINT_TIMEOUT] = "timeout" };

static void append_results_header(const struct problem *problem, struct buffer *out)
{
	for (size_t j = 0; j < problem->objectives; j++)
		buffer_printf(out, "\tf%zu", j + 1);
	for (size_t j = 0; j < problem->constraints; j++)
		buffer_printf(out, "\tg%zu", j + 1);
	buffer_puts(out, "\tseconds");
}

int rows_check_names(const struct problem *problem, struct error *e)
{
	struct buffer taken = { 0 };
	int status = 0;

	buffer_puts(&taken, "id\tstatus");
	append_results_header(problem, &taken);
	for (char *rest = taken.data; rest;) {
		const char *name = strsep(&rest, "\t");

		for (size_t i = 0; i < problem->n; i++)
			if (strcmp(problem->variables[i].name, name) == 0)
				status = error_set(e, "a variable cannot be named %s, which is a column of the results",
						   name);
	}
	buffer_free(&taken);
	return status;
}

void rows_header(const struct problem *problem, struct buffer *out)
{
	buffer_puts(out, "id\tstatus");
	for (size_t i = 0; i < problem->n; i++)
		buffer_printf(out, "\t%s", problem->variables[i].name);
	append_results_header(problem, out);
	buffer_putc(out, '\n');
}

void row_write(const struct problem *problem, const struct point *p, FILE *file)
{
	char text[NUMBER_TEXT_SIZE];

	fprintf(file, "%zu\t%s", p->id, status_names[p->status]);
	for (size_t i = 0; i < problem->n; i++) {
		putc('\t', file);
		table_put_text(file, variable_text(&problem->variables[i], p->value[i], text));
	}
	for (size_t j = 0; j < problem_outputs(problem); j++)
		fprintf(file, "\t%s",
			p->status == POINT_OK ? format_real(text, problem_signed(problem, j, p->f[j])) : "NaN");
	fprintf(file, "\t%.6f\n", p->seconds);
}

int row_read(const struct problem *problem, struct table *table, struct point *p, struct error *e)
{
	int column = FIRST_VARIABLE + (int)problem->n;
	int64_t id;

	if (table_integer(table, ID, &id, e) < 0 || point_read_values(problem, p, table, FIRST_VARIABLE, e) < 0 ||
	    table_real(table, column + (int)problem_outputs(problem), &p->seconds, e) < 0)
		return -1;
	for (size_t k = 0; k < COUNT_OF(status_names); k++)
		if (status_names[k] && strcmp(table_text(table, STATUS), status_names[k]) == 0)
			p->status = k;
	if (id < 1 || p->status == POINT_PENDING)
		return table_fail(table, e, "wanted an id above 0, and a status of ok, failed or timeout");
	p->id = (size_t)id;
	if (p->status != POINT_OK)
		return 0;
	for (size_t j = 0; j < problem_outputs(problem); j++) {
		if (table_real(table, column++, &p->f[j], e) < 0)
			return -1;
		p->f[j] = problem_signed(problem, j, p->f[j]);
	}
	point_succeed(problem, p);
	return 0;
}
