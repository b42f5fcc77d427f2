#include "io/param_rows.h"
#include "io/cells.h"
#include "io/input.h"
#include <stdlib.h>
#include <string.h>

#define SCALE_PREFIX "scale_"

struct change {
	int column;
	const struct param *param;
	bool scales;
};

struct param_rows {
	struct table *table;
	ARRAY(struct change) changes;
};

enum { LABEL_COLUMN };

static const struct param *param_of(const struct param *params, const char *heading, struct error *e)
{
	const struct param *exact = params_find(params, heading, e);

	for (const struct param *p = params; !exact && p->name; p++)
		if (*p->unit && heading_match(heading, &(struct column){ p->name, p->unit, true }) == HEADING_EXACT)
			return p;
	return exact;
}

static int add_change(struct param_rows *rows, const struct param *params, int column, struct error *e)
{
	const char *heading = table_heading(rows->table, column);
	struct change change = { column, param_of(params, heading, e), false };

	if (!change.param && !strncasecmp(heading, SCALE_PREFIX, strlen(SCALE_PREFIX)))
		change = (struct change){ column, params_find(params, heading + strlen(SCALE_PREFIX), e), true };
	if (!change.param)
		return -1;
	if (param_rows_change(rows, change.param))
		return error_set(e, "two columns change %s", change.param->name);
	PUSH(&rows->changes, change);
	return 0;
}

struct param_rows *param_rows_open(const char *path, const struct param *params, const char *label, struct error *e)
{
	struct table *table =
		table_open(path, (const struct column[]){ { label ? label : "name", NULL, true }, { 0 } }, e);

	if (!table)
		return NULL;
	struct param_rows *rows = NEW(struct param_rows, 1);

	rows->table = table;
	for (int column = LABEL_COLUMN + 1; column < table_width(table); column++) {
		if (add_change(rows, params, column, e)) {
			error_prefix(e, "%s", input_name(table_input(table)));
			param_rows_close(rows);
			return NULL;
		}
	}
	return rows;
}

int param_rows_next(struct param_rows *rows, void *values, struct error *e)
{
	int status = table_next(rows->table, e);

	for (size_t i = 0; status > 0 && i < rows->changes.count; i++) {
		const struct change *c = &rows->changes.items[i];
		double number;

		if (!*table_text(rows->table, c->column))
			continue;
		if (table_real(rows->table, c->column, &number, e))
			return -1;
		if (param_put(c->param, values, c->scales ? number * param_get(c->param, values) : number, e))
			return table_fail(rows->table, e, "%s", e->text);
	}
	return status;
}

const char *param_rows_label(const struct param_rows *rows)
{
	return table_text(rows->table, LABEL_COLUMN);
}

bool param_rows_change(const struct param_rows *rows, const struct param *param)
{
	for (size_t i = 0; i < rows->changes.count; i++)
		if (rows->changes.items[i].param == param)
			return true;
	return false;
}

void param_rows_close(struct param_rows *rows)
{
	if (!rows)
		return;
	table_close(rows->table);
	free(rows->changes.items);
	free(rows);
}
