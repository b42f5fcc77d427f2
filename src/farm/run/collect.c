#include "run/collect.h"
#include "base/text.h"
#include "io/input.h"
#include "io/table.h"
#include <stdlib.h>
#include <string.h>

static void put_cell(struct buffer *to, const char *text, char after)
{
	if (!strpbrk(text, "\t\r\n\"# ")) {
		buffer_puts(to, text);
	} else {
		char *quoted;
		size_t size;
		FILE *file = open_memstream(&quoted, &size);

		table_put_text(file, text);
		fclose(file);
		buffer_append(to, quoted, size);
		free(quoted);
	}
	buffer_putc(to, after);
}

static size_t count_cells(const char *line, size_t size)
{
	size_t count = 1;

	for (size_t i = 0; i < size; i++)
		count += line[i] == '\t';
	return count;
}

/* Whether it is already as our tools write tables, so that its lines can be passed on as they are. */
static bool is_plain_table(struct task_output text)
{
	size_t header_size = strcspn(text.bytes, "\n"), width = count_cells(text.bytes, header_size);

	if (strcspn(text.bytes, "\r\"#\xef") != text.size || text.bytes[text.size - 1] != '\n' ||
	    (width == 1 && strcspn(text.bytes, ",; ") < header_size))
		return false;
	for (const char *line = text.bytes, *end; *line; line = end + 1) {
		end = strchr(line, '\n');
		if (end == line || count_cells(line, end - line) != width ||
		    (line > text.bytes && !strncmp(line, text.bytes, header_size + 1)))
			return false;
	}
	return true;
}

static int convert(struct task_output text, struct buffer *to, struct error *e)
{
	struct table *table = table_of_input(input_of_bytes("its output", text.bytes, text.size), NULL, e);
	int got = 1;

	if (!table)
		return -1;
	buffer_clear(to);
	for (bool heading = true; got > 0; heading = false) {
		for (int i = 0, width = table_width(table); i < width; i++)
			put_cell(to, (heading ? table_heading : table_text)(table, i), i + 1 < width ? '\t' : '\n');
		got = table_next(table, e);
	}
	table_close(table);
	return got;
}

static int take_header(struct collector *c, const char *line, size_t size, struct error *e)
{
	char *cells = alloc_printf("%.*s", (int)size - 1, line);
	bool all_numbers = true;
	double number;

	c->is_added = alloc_resize(c->is_added, c->names->count + 1, sizeof *c->is_added);
	memset(c->is_added, true, c->names->count);
	for (char *rest = cells; rest;) {
		const char *cell = text_trim(strsep(&rest, "\t"));

		all_numbers &= parse_real(cell, &number);
		for (size_t i = 0; i < c->names->count; i++)
			c->is_added[i] &= strcmp(cell, c->names->items[i]) != 0;
	}
	free(cells);
	buffer_clear(&c->printed_header);
	if (all_numbers)
		return error_set(e, "its output starts with numbers, where a table has a header of names");
	buffer_append(&c->printed_header, line, size);
	buffer_clear(&c->header);
	for (size_t i = 0; i < c->names->count; i++)
		if (c->is_added[i])
			put_cell(&c->header, c->names->items[i], '\t');
	buffer_append(&c->header, line, size);
	return 0;
}

int collect_table(struct collector *c, const struct template_values *values, struct task_output text, struct error *e)
{
	buffer_clear(&c->rows);
	if (strspn(text.bytes, " \t\r\n") == text.size)
		return 0;
	if (!is_plain_table(text)) {
		if (convert(text, &c->converted, e))
			return -1;
		text = (struct task_output){ c->converted.data, c->converted.size };
	}

	size_t header_size = strcspn(text.bytes, "\n") + 1;

	if ((header_size != c->printed_header.size || memcmp(text.bytes, c->printed_header.data, header_size)) &&
	    take_header(c, text.bytes, header_size, e))
		return -1;
	buffer_clear(&c->prefix);
	for (size_t i = 0; i < c->names->count; i++)
		if (c->is_added[i])
			put_cell(&c->prefix, i < values->count ? values->items[i] : "", '\t');
	for (const char *line = text.bytes + header_size, *end; *line; line = end) {
		end = strchr(line, '\n') + 1;
		buffer_append(&c->rows, c->prefix.data, c->prefix.size);
		buffer_append(&c->rows, line, end - line);
	}
	return 1;
}

void collector_free(struct collector *c)
{
	buffer_free(&c->header);
	buffer_free(&c->rows);
	buffer_free(&c->printed_header);
	buffer_free(&c->prefix);
	buffer_free(&c->converted);
	free(c->is_added);
}
