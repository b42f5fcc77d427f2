#include "input/rows.h"
#include "base/map.h"
#include "input/colsep.h"
#include "io/table.h"
#include "task/sweep.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* A source, the table or the sweep.  Row i has its item number i / stride % period % count. */
struct factor {
	struct source *source;
	struct sweep *sweep;
	struct buffer cells; /* of the table */
	ARRAY(size_t) row_ends;
	uint64_t count, stride, period;
	size_t width; /* short rows are filled up to it, so that the names after them stay in place */
	bool linked;
};

struct rows {
	const struct settings *settings;
	struct colsep *colsep;
	ARRAY(struct factor) factors;
	text_list names;
	uint64_t count;
};

static void add_value(struct row *row, const char *text, size_t size, int trim)
{
	for (; trim & TRIM_LEFT && size && isspace((unsigned char)*text); size--)
		text++;
	while (trim & TRIM_RIGHT && size && isspace((unsigned char)text[size - 1]))
		size--;
	buffer_append(&row->text, text, size);
	buffer_putc(&row->text, '\0');
	row->count++;
}

static void add_columns(struct rows *rows, struct span line, int trim, struct row *row)
{
	size_t skip = 0;

	do {
		size_t size = rows->colsep ? colsep_find(rows->colsep, line.bytes, line.size, &skip) : line.size;

		add_value(row, line.bytes, size, trim);
		line = (struct span){ line.bytes + size + skip, line.size - size - skip };
	} while (skip);
}

static void add_item(struct rows *rows, const struct factor *factor, uint64_t i, struct row *row)
{
	size_t first = row->count;

	if (factor->sweep) {
		for (size_t axis = 0; axis < factor->width; axis++) {
			char room[SWEEP_TEXT_SIZE];
			const char *value =
				sweep_value(factor->sweep, axis, sweep_position(factor->sweep, i, axis), room);

			add_value(row, value, strlen(value), TRIM_NONE);
		}
	} else if (!factor->source) {
		size_t start = i ? factor->row_ends.items[i - 1] : 0;

		buffer_append(&row->text, factor->cells.data + start, factor->row_ends.items[i] - start);
		row->count += factor->width;
	} else if (i < source_count(factor->source)) {
		add_columns(rows, source_item(factor->source, i), rows->settings->trim, row);
	}
	while (row->count == first || row->count < first + factor->width)
		add_value(row, "", 0, TRIM_NONE);
}

void rows_get(struct rows *rows, uint64_t i, struct row *row)
{
	const struct factor *first = rows->factors.items, *end = first + rows->factors.count;

	for (const struct factor *f = first; f < end; f++)
		add_item(rows, f, end == first + 1 ? i : i / f->stride % f->period % f->count, row);
}

static size_t widest_row(struct rows *rows, const struct factor *factor)
{
	struct row row = { 0 };
	size_t widest = 1;

	for (uint64_t i = 0; rows->colsep && i < factor->count; i++) {
		row.count = row.text.size = 0;
		add_item(rows, factor, i, &row);
		widest = row.count > widest ? row.count : widest;
	}
	buffer_free(&row.text);
	return widest;
}

static void name_source(struct rows *rows, struct factor *factor, bool names_follow)
{
	struct row header = { 0 };

	if (rows->settings->header && !rows->settings->pipe)
		add_columns(rows, source_header(factor->source), TRIM_BOTH, &header);

	size_t width = names_follow ? widest_row(rows, factor) : 1;
	const char *name = header.text.data;

	width = header.count > width ? header.count : width;
	factor->width = names_follow || rows->settings->collect ? width : 0;
	for (size_t i = 0; i < width; i++) {
		PUSH(&rows->names, i < header.count ? alloc_text(name) : NULL);
		name = i < header.count ? strchr(name, '\0') + 1 : name;
	}
	buffer_free(&header.text);
}

static int open_sources(struct rows *rows, bool may_stream, struct error *e)
{
	const struct settings *s = rows->settings;
	bool axes_follow = s->table || s->sweep.count, alone = s->sources.count == 1 && !axes_follow;

	for (size_t i = 0; i < s->sources.count; i++) {
		struct factor factor = { .linked = i && (s->link || s->sources.items[i].linked) };

		if (!(factor.source = source_open(&s->sources.items[i], s, may_stream && alone, e)))
			return -1;
		factor.count = source_count(factor.source);
		name_source(rows, &factor,
			    axes_follow || (s->header && i + 1 < s->sources.count) ||
				    ((s->collect || s->results) && source_ended(factor.source) && !s->pipe));
		PUSH(&rows->factors, factor);
	}
	return 0;
}

/* Between semicolons, a number's comma is its decimal mark, and becomes the point that programs expect. */
static void add_cell(struct table *table, int column, struct buffer *cells)
{
	size_t start = cells->size;
	double number;

	buffer_puts(cells, table_text(table, column));

	char *comma = table_separator(table) == ';' ? strchr(cells->data + start, ',') : NULL;

	if (comma && !table_real(table, column, &number, &(struct error){ "" }))
		*comma = '.';
	buffer_putc(cells, '\0');
}

static int open_table(struct rows *rows, struct error *e)
{
	struct table *table = table_open(rows->settings->table, NULL, e);
	int got;

	if (!table)
		return -1;

	struct factor factor = { .width = table_width(table) };

	for (size_t i = 0; i < factor.width; i++)
		PUSH(&rows->names, alloc_text(table_heading(table, (int)i)));
	for (; (got = table_next(table, e)) > 0; factor.count++) {
		for (size_t i = 0; i < factor.width; i++)
			add_cell(table, (int)i, &factor.cells);
		PUSH(&factor.row_ends, factor.cells.size);
	}
	table_close(table);
	PUSH(&rows->factors, factor);
	return got;
}

static int open_sweep(struct rows *rows, struct error *e)
{
	const struct settings *s = rows->settings;
	struct sweep *sweep = sweep_parse(s->sweep.items, s->sweep.count, s->samples, s->seed, e);

	if (!sweep)
		return -1;
	PUSH(&rows->factors,
	     (struct factor){ .sweep = sweep, .count = sweep_point_count(sweep), .width = s->sweep.count });
	for (size_t axis = 0; axis < s->sweep.count; axis++) {
		const char *name = sweep_names(sweep)[axis];

		for (size_t i = 0; i < rows->names.count; i++)
			if (rows->names.items[i] && !strcmp(rows->names.items[i], name))
				return error_set(e, "--sweep %s: the input has a column of that name", name);
		PUSH(&rows->names, alloc_text(name));
	}
	return 0;
}

/* Linked factors advance together: --link lets the shorter ones wrap round, and :::+ cuts the longer ones. */
static int combine(struct rows *rows, struct error *e)
{
	struct factor *factors = rows->factors.items;
	int64_t count = 1;
	bool any = false;

	for (size_t i = 0; i < rows->factors.count; i++) {
		any |= factors[i].count > 0;
		factors[i].count += factors[i].source && !factors[i].count;
	}
	for (size_t end = rows->factors.count, first; end > 0; end = first) {
		uint64_t period = factors[end - 1].count;

		for (first = end - 1; factors[first].linked; first--)
			if ((factors[first - 1].count > period) == rows->settings->link)
				period = factors[first - 1].count;
		for (size_t i = first; i < end; i++) {
			factors[i].stride = count;
			factors[i].period = period;
		}
		if (__builtin_mul_overflow(count, period, &count))
			return error_set(e, "the inputs make more than 2^63 tasks");
	}
	rows->count = any ? count : 0;
	return 0;
}

struct rows *rows_open(const struct settings *s, bool may_stream, struct error *e)
{
	struct rows *rows = NEW(struct rows, 1);

	rows->settings = s;
	if ((s->colsep && !(rows->colsep = colsep_compile(s->colsep, e))) || open_sources(rows, may_stream, e) ||
	    (s->table && open_table(rows, e)) || (s->sweep.count && open_sweep(rows, e)) || combine(rows, e)) {
		rows_close(rows);
		return NULL;
	}
	return rows;
}

void rows_close(struct rows *rows)
{
	if (!rows)
		return;
	for (size_t i = 0; i < rows->factors.count; i++) {
		struct factor *factor = &rows->factors.items[i];

		source_close(factor->source);
		sweep_free(factor->sweep);
		buffer_free(&factor->cells);
		free(factor->row_ends.items);
	}
	for (size_t i = 0; i < rows->names.count; i++)
		free((char *)rows->names.items[i]);
	colsep_free(rows->colsep);
	free(rows->factors.items);
	free(rows->names.items);
	free(rows);
}

static struct source *lone_source(const struct rows *rows)
{
	return rows->factors.count == 1 ? rows->factors.items[0].source : NULL;
}

int rows_read(struct rows *rows, uint64_t first, uint64_t wanted, bool may_wait, struct error *e)
{
	return lone_source(rows) ? source_read(lone_source(rows), first, wanted, may_wait, e) : 0;
}

uint64_t rows_count(const struct rows *rows)
{
	return lone_source(rows) ? source_count(lone_source(rows)) : rows->count;
}

bool rows_ended(const struct rows *rows)
{
	return !lone_source(rows) || source_ended(lone_source(rows));
}

const text_list *rows_names(const struct rows *rows)
{
	return &rows->names;
}

const struct source *rows_first_source(const struct rows *rows)
{
	return rows->factors.items[0].source;
}

uint64_t rows_fingerprint(const struct rows *rows)
{
	const struct settings *s = rows->settings;
	uint64_t hash = s->samples ? (uint64_t)s->seed : 0;

	for (size_t i = 0; i < rows->factors.count; i++) {
		const struct factor *factor = &rows->factors.items[i];

		hash = hash_bytes(hash, (uint64_t[]){ factor->count, factor->stride }, 2 * sizeof(uint64_t));
		if (factor->source)
			hash = source_fingerprint(factor->source, hash);
		if (factor->cells.size)
			hash = hash_bytes(hash, factor->cells.data, factor->cells.size);
	}
	for (size_t i = 0; i < s->sweep.count; i++)
		hash = hash_bytes(hash, s->sweep.items[i], strlen(s->sweep.items[i]));
	return hash;
}
