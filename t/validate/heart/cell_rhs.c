/* Compare a model's derivatives and Jacobian diagonal with a table "point state y f dfdy" in the file's own units. */
#include "cell/names.h"
#include "io/table.h"
#include <stdlib.h>

enum { POINT, STATE, Y, F, DFDY };

struct comparison {
	const struct cell *cell;
	double ms_per_unit, mv_per_unit;
	double *values, *f, *dfdy;
	int failures;
};

static void compare(struct comparison *c)
{
	const struct cell_model *model = c->cell->model;
	int n = model->state_count;
	double *results = NEW(double, model->output_count + 2 * n), *f = results + model->output_count, *dfdy = f + n;

	model->observe(c->values, 0, 0, results);
	for (int i = 0; i < n; i++) {
		if (fabs(f[i] - c->f[i]) <= 1e-8 * (fabs(c->f[i]) + fabs(c->values[i] * c->dfdy[i])) &&
		    fabs(dfdy[i] - c->dfdy[i]) <= 1e-8 * fabs(c->dfdy[i]))
			continue;
		printf("%s: f %.12g, wanted %.12g; dfdy %.12g, wanted %.12g\n", model->variables[i].name, f[i], c->f[i],
		       dfdy[i], c->dfdy[i]);
		c->failures++;
	}
	free(results);
}

static int read_row(struct comparison *c, struct table *table, struct error *e)
{
	int i = cell_find(c->cell, table_text(table, STATE), e);

	if (i < 0 || table_real(table, Y, &c->values[i], e) || table_real(table, F, &c->f[i], e) ||
	    table_real(table, DFDY, &c->dfdy[i], e))
		return -1;

	double magnification = i == c->cell->model->voltage ? c->mv_per_unit : 1;

	c->values[i] *= magnification;
	c->f[i] *= magnification / c->ms_per_unit;
	c->dfdy[i] /= c->ms_per_unit;
	return 0;
}

int main(int argc, char **argv)
{
	struct comparison c = { .ms_per_unit = 1, .mv_per_unit = 1 };
	const struct opt options[] = {
		OPT_REAL(0, "time-unit", "MS", &c.ms_per_unit, ABOVE_ZERO, 1e9, "The table's."),
		OPT_REAL(0, "voltage-unit", "MV", &c.mv_per_unit, ABOVE_ZERO, 1e9, "The table's."),
		{ 0 },
	};
	const struct column columns[] = { { .name = "point" }, { .name = "state" }, { .name = "y" },
					  { .name = "f" },     { .name = "dfdy" },  { 0 } };
	char **operands = cli_parse(
		&(struct cli){ "check derivatives", "MODEL TABLE", options, .min_operands = 2, .max_operands = 2 },
		argc, argv);
	struct error e;
	struct table *table = table_open(operands[1], columns, &e);
	int rows = 0, status;

	if (!table || !(c.cell = cell_open(&(struct cell_choice){ .model = operands[0] }, &e)))
		cli_die(&e);

	int n = c.cell->model->state_count;

	c.values = NEW(double, cell_value_count(c.cell->model));
	c.f = NEW(double, n);
	c.dfdy = NEW(double, n);
	c.cell->model->resolve(cell_changes_new(c.cell), c.values);
	while ((status = table_next(table, &e)) > 0 && (status = read_row(&c, table, &e)) == 0)
		if (++rows % n == 0)
			compare(&c);
	if (status < 0)
		cli_die(&e);
	return cli_finish_with(c.failures || !rows || rows % n);
}
