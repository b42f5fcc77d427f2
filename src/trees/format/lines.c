/* A line of a run is its head's row, made once for each entry of the catalog, and then the run's own tail. */
#include "format/lines.h"
#include "base/text.h"
#include "format/graph6.h"
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { COPY_BYTES = 32 };

struct writer {
	struct consumer consumer;
	enum line_form form;

	/* A character of sparse6 may be part row and part tail: the byte after a row is added to the tail's first. */
	char *rows;
	uint16_t *row_sizes;
	size_t row_stride;
};

struct scratch {
	struct buffer tail;
	struct tree hung;
};

static size_t line_room(int order)
{
	return 7 * (size_t)order + NUMBER_TEXT_SIZE + COPY_BYTES;
}

/* Each with a blank before it, but for the root's. */
static char *put_numbers(enum line_form form, const struct tree *tree, int from, int to, char *at)
{
	const int *parent = tree->parent;
	int *level = tree->work[0];

	level[0] = 0;
	for (int v = from; v < to; v++) {
		unsigned number = form == LINES_PARENTS ? parent[v] + 1 : (level[v] = level[parent[v]] + 1);

		*at++ = ' ';
		if (number >= 100) {
			at = format_integer(at, number);
			continue;
		}
		*at = '0' + number / 10;
		at += number >= 10;
		*at++ = '0' + number % 10;
	}
	return at;
}

static char *put_row(enum line_form form, const struct tree *tree, int head_size, char *at)
{
	if (form != LINES_SPARSE6) {
		*at = '0';
		at = put_numbers(form, tree, 1, 1 + head_size, at + 1);
		*at = 0;
		return at;
	}
	struct sixbit_pen pen = sparse6_begin(at, tree->order);

	sparse6_put_parents(&pen, tree, 1, 1 + head_size);
	*pen.at = pen.bits << (6 - pen.held) & 63;
	return pen.at;
}

static char *put_tail(enum line_form form, const struct tree *tree, int head_size, char *at)
{
	if (form == LINES_SPARSE6) {
		struct sixbit_pen pen = { .at = at, .held = head_size * sparse6_group_bits(tree->order) % 6 };

		sparse6_put_parents(&pen, tree, 1 + head_size, tree->order);
		at = sparse6_end(&pen);
	} else {
		at = put_numbers(form, tree, 1 + head_size, tree->order, at);
	}
	*at = '\n';
	return at + 1;
}

static void free_rows(struct consumer *consumer)
{
	free(((struct writer *)consumer)->rows);
	free(((struct writer *)consumer)->row_sizes);
}

static size_t row_stride(enum line_form form, int order, int head_size)
{
	int digits = head_size + MAX(head_size - 9, 0) + MAX(head_size - 99, 0); /* a path's numbers are 1, 2, ... */

	return roundup(form == LINES_SPARSE6 ? 6 + head_size * sparse6_group_bits(order) / 6 : 2 + head_size + digits,
		       COPY_BYTES);
}

static int make_rows(struct consumer *consumer, const struct section *section, struct error *e)
{
	struct writer *writer = (struct writer *)consumer;
	const struct catalog *catalog = section->catalog;
	struct tree tree = { 0 };

	(void)e;
	if (!catalog)
		return 0;
	size_t count = catalog->entries.count;

	free_rows(consumer);
	writer->row_stride = row_stride(writer->form, section->order, catalog->entries.items[count - 1].size);
	writer->rows = alloc_aligned(count + 1, writer->row_stride);
	writer->row_sizes = NEW(uint16_t, count);
	tree_resize(&tree, section->order);
	for (size_t head = 0; head < count && catalog->entries.items[head].size < section->order; head++) {
		char *row = writer->rows + head * writer->row_stride;

		run_place_head(catalog, head, &tree);
		writer->row_sizes[head] = put_row(writer->form, &tree, catalog->entries.items[head].size, row) - row;
	}
	tree_free(&tree);
	return 0;
}

/* In whole vectors, so up to COPY_BYTES beyond the end. */
static inline void copy_over(char *to, const char *from, size_t size)
{
	memcpy(to, from, COPY_BYTES);
	for (size_t at = COPY_BYTES; at < size; at += COPY_BYTES)
		memcpy(to + at, from + at, COPY_BYTES);
}

static int write_run(struct consumer *consumer, struct lane *lane, const struct run *run)
{
	const struct writer *writer = (struct writer *)consumer;
	const struct section *section = lane->flow->section;
	char *tail = buffer_room(&((struct scratch *)lane->state)->tail, line_room(section->order));

	tree_resize(&lane->tree, section->order);
	run_place_rest(section->catalog, run, &lane->tree);
	size_t tail_size = put_tail(writer->form, &lane->tree, run_head_size(section->catalog, run), tail) - tail;
	size_t stride = writer->row_stride, heads = run->end - run->first;
	char *at = buffer_room(&lane->out, heads * (stride + tail_size) + COPY_BYTES), tail_first = *tail;
	const char *row = writer->rows + run->first * stride;
	const uint16_t *row_sizes = writer->row_sizes + run->first;

	for (size_t i = 0; i < heads; i++, row += stride) {
		size_t row_size = row_sizes[i];

		copy_over(at, row, stride);
		copy_over(at + row_size, tail, tail_size);
		at[row_size] = tail_first + row[row_size];
		at += row_size + tail_size;
	}
	lane->out.size = at - lane->out.data;
	return 0;
}

static int write_tree(struct consumer *consumer, struct lane *lane, const struct tree *tree)
{
	enum line_form form = ((struct writer *)consumer)->form;

	if (form == LINES_SPARSE6) {
		sparse6_put(tree, &lane->out);
	} else {
		tree = tree_in_preorder(tree, &((struct scratch *)lane->state)->hung);
		char *line = buffer_room(&lane->out, line_room(tree->order));

		lane->out.size += put_row(form, tree, tree->order - 1, line) - line;
	}
	buffer_putc(&lane->out, '\n');
	return 0;
}

static void free_scratch(void *state)
{
	buffer_free(&((struct scratch *)state)->tail);
	tree_free(&((struct scratch *)state)->hung);
}

struct consumer *lines_writer(enum line_form form)
{
	struct writer *writer = NEW(struct writer, 1);

	writer->form = form;
	writer->consumer = (struct consumer){
		.state_size = sizeof(struct scratch),
		.writes_each_tree = true,
		.begin = make_rows,
		.run = write_run,
		.tree = write_tree,
		.free_state = free_scratch,
		.free = free_rows,
	};
	return &writer->consumer;
}
