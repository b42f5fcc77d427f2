#include "formats/loads.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "formats/totals.h"
#include "io/table.h"

enum { T, BLOCK, LOAD, SIZE };

static int read_amount(struct table *table, int column, double *amount, struct error *e)
{
	if (table_real(table, column, amount, e) < 0)
		return -1;
	if (*amount < 0 || *amount > 1e100)
		return table_fail(table, e, "column %s: must be from 0 to 1e100", table_heading(table, column));
	return 0;
}

int costs_read(cost_list *costs, const char *path, struct error *e)
{
	static const struct column columns[] = { { "cost|cost_s", NULL, false }, { 0 } };
	struct table *table = table_open(path, columns, e);
	double cost;
	int more;

	if (!table)
		return -1;
	while ((more = table_next(table, e)) > 0 && (more = refuse_total_row(table, e)) == 0 &&
	       (more = read_amount(table, 0, &cost, e)) == 0)
		PUSH(costs, cost);
	table_close(table);
	return more;
}

static int read_load(struct table *table, int32_t blocks, struct block_load *load, struct error *e)
{
	int64_t block;

	load->size = NAN;
	if (table_real(table, T, &load->t, e) < 0 || table_integer(table, BLOCK, &block, e) < 0 ||
	    read_amount(table, LOAD, &load->work, e) < 0 || read_amount(table, SIZE, &load->size, e) < 0)
		return -1;
	if (block < 1 || block > blocks)
		return table_fail(table, e, "block %" PRId64 ": the graph's are numbered from 1 to %d", block, blocks);
	load->block = (int32_t)block - 1;
	return 0;
}

static int by_time(const void *left, const void *right)
{
	const struct block_load *a = left, *b = right;

	return a->t != b->t ? (a->t > b->t) - (a->t < b->t) : a->block - b->block;
}

static int sort_record(load_record *record, const char *path, struct error *e)
{
	if (record->count == 0)
		return error_set(e, "%s: no loads are listed", path);
	qsort(record->items, record->count, sizeof *record->items, by_time);
	for (const struct block_load *load = record->items + 1; load < record->items + record->count; load++)
		if (by_time(load - 1, load) == 0)
			return error_set(e, "%s: block %d has two loads at t = %.15g", path, load->block + 1, load->t);
	return 0;
}

int loads_read(load_record *record, const char *path, int32_t blocks, struct error *e)
{
	static const struct column columns[] = {
		{ "t|step|time|t_s", NULL, false },
		{ "block", NULL, false },
		{ "load|work", NULL, false },
		{ "size", NULL, true },
		{ 0 },
	};
	struct table *table = table_open(path, columns, e);
	struct block_load load;
	int more;

	if (!table)
		return -1;
	while ((more = table_next(table, e)) > 0 && (more = read_load(table, blocks, &load, e)) == 0)
		PUSH(record, load);
	table_close(table);
	return more < 0 ? -1 : sort_record(record, path, e);
}
