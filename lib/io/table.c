#include "io/table.h"
#include "base/buffer.h"
#include "base/text.h"
#include "io/cells.h"
#include "io/input.h"
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { QUOTED_LINES_MAX = 1000 };

struct place {
	int cell; /* in the file's rows, or -1 */
	bool optional;
};

struct table {
	struct input *input;
	struct header header;
	size_t file_width;
	ARRAY(struct place) columns;
	struct buffer line;
	cell_list cells;
	char decimal_mark; /* once a number has shown it beyond doubt */
};

int table_fail(const struct table *t, struct error *e, const char *format, ...)
{
	va_list arguments;
	struct error cause;

	va_start(arguments, format);
	vsnprintf(cause.text, sizeof cause.text, format, arguments);
	va_end(arguments);
	return input_fail(t->input, e, "%s", cause.text);
}

static bool is_placed(const struct table *t, int cell)
{
	for (size_t i = 0; i < t->columns.count; i++)
		if (t->columns.items[i].cell == cell)
			return true;
	return false;
}

static int fail_missing(const struct table *t, const struct column *column, struct error *e)
{
	struct buffer found = { 0 };

	for (size_t i = 0; i < t->file_width; i++)
		buffer_printf(&found, "%s%s", i ? ", " : "", t->header.cells.items[i]);
	error_set(e, "%s: no column %.*s; the header has %.300s", input_name(t->input), (int)strcspn(column->name, "|"),
		  column->name, found.data);
	buffer_free(&found);
	return -1;
}

/* Whether another wanted column has a better claim on the heading, as T has beside t. */
static bool is_taken(const char *heading, enum heading_match match, const struct column *wanted)
{
	for (; wanted->name; wanted++)
		if (heading_match(heading, wanted) > match)
			return true;
	return false;
}

static int place_column(struct table *t, const struct column *column, const struct column *wanted, struct error *e)
{
	char **headings = t->header.cells.items;
	enum heading_match best = HEADING_OTHER;
	int cell = -1, rival = -1;

	for (int i = 0; i < (int)t->file_width; i++) {
		enum heading_match match = heading_match(headings[i], column);

		if (match == HEADING_OTHER || match < best || is_taken(headings[i], match, wanted))
			continue;
		rival = match == best ? cell : -1;
		best = match;
		cell = i;
	}
	if (best == HEADING_WRONG_UNIT)
		return error_set(e, "%s: column %s must be in %s", input_name(t->input), headings[cell], column->unit);
	if (rival >= 0)
		return error_set(e, "%s: columns %s and %s mean the same; keep one", input_name(t->input),
				 headings[rival], headings[cell]);
	if (cell < 0 && !column->optional)
		return fail_missing(t, column, e);
	PUSH(&t->columns, (struct place){ cell, column->optional });
	return 0;
}

static int place_columns(struct table *t, const struct column *wanted, struct error *e)
{
	t->file_width = cells_filled(&t->header.cells);
	for (const struct column *column = wanted; column && column->name; column++)
		if (place_column(t, column, wanted, e))
			return -1;
	/* A column with no name holds the row numbers that R and pandas add. */
	for (int cell = 0; cell < (int)t->file_width; cell++)
		if (*t->header.cells.items[cell] && !is_placed(t, cell))
			PUSH(&t->columns, (struct place){ cell, false });
	return 0;
}

struct table *table_of_input(struct input *input, const struct column *wanted, struct error *e)
{
	struct table *t = NEW(struct table, 1);

	t->input = input;
	if (!header_read(input, wanted, &t->header, e) && !place_columns(t, wanted, e))
		return t;
	table_close(t);
	return NULL;
}

struct table *table_open(const char *path, const struct column *wanted, struct error *e)
{
	struct input *input = input_open(path, e);

	return input ? table_of_input(input, wanted, e) : NULL;
}

void table_close(struct table *t)
{
	if (!t)
		return;
	input_close(t->input);
	header_free(&t->header);
	buffer_free(&t->line);
	free(t->columns.items);
	free(t->cells.items);
	free(t);
}

int table_width(const struct table *t)
{
	return (int)t->columns.count;
}

bool table_has(const struct table *t, int column)
{
	return t->columns.items[column].cell >= 0;
}

const char *table_heading(const struct table *t, int column)
{
	return table_has(t, column) ? t->header.cells.items[t->columns.items[column].cell] : "";
}

const char *table_text(const struct table *t, int column)
{
	return table_has(t, column) ? t->cells.items[t->columns.items[column].cell] : "";
}

char table_separator(const struct table *t)
{
	return t->header.separator;
}

struct input *table_input(const struct table *t)
{
	return t->input;
}

/* A quoted cell may go on over further lines.  The cutting is done on a copy, kept behind the text in t->line. */
static int split_quoted(struct table *t, char *line, struct error *e)
{
	int64_t first = input_line_number(t->input);
	int status = 1;

	buffer_clear(&t->line);
	for (int count = 0; status > 0 && count < QUOTED_LINES_MAX; count++) {
		buffer_puts(&t->line, line);
		char *copy = buffer_room(&t->line, t->line.size + 1) + 1;

		memcpy(copy, t->line.data, t->line.size + 1);
		if (cells_split(copy, t->header.separator, &t->cells))
			return 1;
		buffer_putc(&t->line, '\n');
		status = input_line(t->input, &line, e);
	}
	return status < 0 ? -1
			  : error_set(e, "%s:%lld: a quote is never closed", input_name(t->input), (long long)first);
}

/* A spreadsheet's error in the first column is a bad cell, and its row must not vanish as a comment. */
static bool is_comment(const char *line)
{
	static const char *const errors[] = { "#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!" };

	line += strspn(line, " ");
	for (size_t i = 0; *line == '#' && i < COUNT_OF(errors); i++)
		if (text_starts(line, errors[i]))
			return false;
	return *line == '#';
}

static int next_cells(struct table *t, struct error *e)
{
	char *line = t->header.next_line;
	int status;

	if (line) {
		t->header.next_line = NULL;
		status = split_quoted(t, line, e);
		free(line);
		return status;
	}
	do {
		if ((status = input_line(t->input, &line, e)) <= 0)
			return status;
	} while (is_comment(line));
	return strchr(line, '"') ? split_quoted(t, line, e) : cells_split(line, t->header.separator, &t->cells);
}

static bool repeats_header(const struct table *t)
{
	for (size_t i = 0; i < t->file_width; i++)
		if (strcasecmp(t->cells.items[i], t->header.cells.items[i]) != 0)
			return false;
	return true;
}

int table_next(struct table *t, struct error *e)
{
	int status;

	while ((status = next_cells(t, e)) > 0) {
		size_t filled = cells_filled(&t->cells);

		if (!filled)
			continue;
		if (filled > t->file_width || t->cells.count < t->file_width)
			return table_fail(t, e, "this row has %zu cells, but the header has %zu",
					  filled > t->file_width ? filled : t->cells.count, t->file_width);
		if (!repeats_header(t))
			break;
	}
	return status;
}

/* Like 1,234 or 12.500: one to three digits, the mark, and three more. */
static bool may_group_thousands(const char *text, const char *mark)
{
	text += *text == '-' || *text == '+';
	return mark > text && mark - text <= 3 && *text != '0' && strlen(mark) == 4 &&
	       strspn(mark + 1, "0123456789") == 3;
}

/* The cell as a number is written in C, perhaps in copy; NULL where a comma or a point could mean either thing. */
static const char *number_text(struct table *t, int column, char *copy, size_t size, struct error *e)
{
	const char *text = table_text(t, column), *mark = strpbrk(text, ".,");

	if (!mark || (*mark == '.' && t->decimal_mark == '.'))
		return text;
	bool is_usual = t->decimal_mark ? *mark == t->decimal_mark : *mark == '.' || t->header.separator == ';';

	if (!may_group_thousands(text, mark)) {
		t->decimal_mark = *mark;
	} else if (!is_usual) {
		table_fail(
			t, e,
			"column %s: the \"%c\" in %s could mark decimals or thousands; write numbers with a decimal point and no grouping",
			table_heading(t, column), *mark, text);
		return NULL;
	}
	if (strlen(text) >= size)
		return text;
	memcpy(copy, text, strlen(text) + 1);
	copy[mark - text] = '.';
	return copy;
}

/* One of real and integer is given. */
static int read_number(struct table *t, int column, double *real, int64_t *integer, struct error *e)
{
	char copy[64];
	const char *text = number_text(t, column, copy, sizeof copy, e);

	if (!text)
		return -1;
	if (!*text)
		return t->columns.items[column].optional
			       ? 0
			       : table_fail(t, e, "column %s is empty", table_heading(t, column));
	if (real ? parse_real(text, real) : parse_integer(text, integer))
		return 0;
	return table_fail(t, e, "column %s: \"%.60s\" is not a %snumber", table_heading(t, column),
			  table_text(t, column), real ? "" : "whole ");
}

int table_real(struct table *t, int column, double *value, struct error *e)
{
	return read_number(t, column, value, NULL, e);
}

int table_integer(struct table *t, int column, int64_t *value, struct error *e)
{
	return read_number(t, column, NULL, value, e);
}

void table_put_text(FILE *file, const char *text)
{
	if (!*text || (!strpbrk(text, "\t\r\n") && !strchr("\"# ", *text) && !text_ends(text, " "))) {
		fputs(text, file);
		return;
	}
	putc('"', file);
	for (; *text; text++) {
		if (*text == '"')
			putc('"', file);
		putc(*text, file);
	}
	putc('"', file);
}
