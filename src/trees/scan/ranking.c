#include "scan/ranking.h"
#include <stdlib.h>
#include <string.h>

static void row_free(struct row *row)
{
	for (size_t i = 0; i < row->specimens.count; i++)
		free(row->specimens.items[i].sparse6);
	free(row->specimens.items);
	free(row);
}

void ranking_keep_rows(struct ranking *ranking, size_t rows)
{
	while (ranking->rows.count > rows)
		row_free(ranking->rows.items[--ranking->rows.count]);
}

void ranking_free(struct ranking *ranking)
{
	ranking_keep_rows(ranking, 0);
	free(ranking->rows.items);
}

struct row *ranking_row(struct ranking *ranking, const struct exact *value)
{
	size_t low = 0;

	for (size_t high = ranking->rows.count; low < high;) {
		size_t middle = (low + high) / 2;
		int order = exact_compare(value, &ranking->rows.items[middle]->value);

		if (!order)
			return ranking->rows.items[middle];
		if (order < 0)
			high = middle;
		else
			low = middle + 1;
	}
	if (low == ranking->most_rows)
		return NULL;
	ranking_keep_rows(ranking, ranking->most_rows - 1);
	RESERVE(&ranking->rows, ranking->rows.count + 1);
	struct row **row = &ranking->rows.items[low];

	memmove(row + 1, row, (ranking->rows.count++ - low) * sizeof *row);
	*row = NEW(struct row, 1);
	(*row)->value = *value;
	return *row;
}

double ranking_worst(const struct ranking *ranking)
{
	return ranking->rows.count < ranking->most_rows ? INFINITY
							: ranking->rows.items[ranking->rows.count - 1]->value.high;
}

static int compare_positions(const void *left, const void *right)
{
	const struct position *a = left, *b = right;

	return a->piece != b->piece ? (a->piece > b->piece) - (a->piece < b->piece)
				    : (a->tree > b->tree) - (a->tree < b->tree);
}

bool row_wants(const struct ranking *ranking, const struct row *row, struct position position)
{
	return ranking->keeps_all || !row->specimens.count ||
	       compare_positions(&position, &row->specimens.items[0].position) < 0;
}

/* Values that tie may differ in their last bits, so a row takes that of the tree that it shows. */
void row_keep(const struct ranking *ranking, struct row *row, struct position position, const struct exact *value,
	      const char *sparse6)
{
	row->value = *value;
	if (!ranking->keeps_all && row->specimens.count)
		free(row->specimens.items[--row->specimens.count].sparse6);
	PUSH(&row->specimens, (struct specimen){ position, alloc_text(sparse6) });
}

void row_sort(struct row *row)
{
	qsort(row->specimens.items, row->specimens.count, sizeof *row->specimens.items, compare_positions);
}

void ranking_pack(const struct ranking *ranking, struct buffer *out)
{
	pack_varint(out, ranking->rows.count);
	for (size_t i = 0; i < ranking->rows.count; i++) {
		const struct row *row = ranking->rows.items[i];

		buffer_append(out, &row->value, sizeof row->value);
		pack_varint(out, row->count);
		pack_varint(out, row->specimens.count);
		for (size_t j = 0; j < row->specimens.count; j++) {
			pack_varint(out, row->specimens.items[j].position.piece);
			pack_varint(out, row->specimens.items[j].position.tree);
			pack_text(out, row->specimens.items[j].sparse6);
		}
	}
}

void ranking_add_packed(struct ranking *ranking, struct unpack *in)
{
	for (uint64_t rows = unpack_varint(in); rows > 0; rows--) {
		struct exact value;

		memcpy(&value, unpack_bytes(in, sizeof value), sizeof value);
		struct row *row = ranking_row(ranking, &value);
		uint64_t count = unpack_varint(in);

		if (row)
			row->count += count;
		for (uint64_t specimens = unpack_varint(in); specimens > 0; specimens--) {
			struct position position;

			position.piece = unpack_varint(in);
			position.tree = unpack_varint(in);
			const char *sparse6 = unpack_text(in);

			if (row && row_wants(ranking, row, position))
				row_keep(ranking, row, position, &value, sparse6);
		}
	}
}
