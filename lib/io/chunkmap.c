#include "io/chunkmap.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "io/input.h"
#include "io/table.h"

enum { RANK, OFFSET, COUNT, TASK };

typedef ARRAY(struct chunk) chunk_list;

static int read_whole(struct table *table, int column, int64_t least, int64_t *value, struct error *e)
{
	*value = -1;
	if (table_integer(table, column, value, e) < 0)
		return -1;
	if (*value < least)
		return table_fail(table, e, "column %s: must be %" PRId64 " or more", table_heading(table, column),
				  least);
	return 0;
}

static int read_chunk(struct table *table, int ranks, struct chunk *chunk, struct error *e)
{
	int64_t rank, offset, count = 1;

	if (read_whole(table, RANK, 0, &rank, e) < 0)
		return -1;
	if (table_has(table, TASK)) {
		if (read_whole(table, TASK, 1, &offset, e) < 0)
			return -1;
		offset--;
	} else if (read_whole(table, OFFSET, 0, &offset, e) < 0 || read_whole(table, COUNT, 0, &count, e) < 0) {
		return -1;
	}
	if (rank >= ranks && count > 0)
		return table_fail(table, e, "the plan gives work to rank %" PRId64 ", but this run has %d rank%s", rank,
				  ranks, ranks == 1 ? "" : "s");
	*chunk = (struct chunk){ (uint64_t)offset, (uint64_t)count, (int)rank };
	return 0;
}

static int read_chunks(struct table *table, int ranks, chunk_list *chunks, struct error *e)
{
	int more;

	if (!table_has(table, TASK) && !(table_has(table, OFFSET) && table_has(table, COUNT)))
		return table_fail(table, e, "a plan has the columns rank, offset and count, or task and rank");
	while ((more = table_next(table, e)) > 0) {
		struct chunk chunk = { 0 };

		if (read_chunk(table, ranks, &chunk, e) < 0)
			return -1;
		if (chunk.count > 0)
			PUSH(chunks, chunk);
	}
	return more;
}

static int by_offset(const void *left, const void *right)
{
	const struct chunk *a = left, *b = right;

	return (a->offset > b->offset) - (a->offset < b->offset);
}

/* Sorts the chunks, joins those that continue one another, and checks that they tile the items. */
static int tile(struct chunkmap *map, uint64_t items, struct error *e)
{
	uint64_t covered = 0;
	size_t kept = 0;

	if (map->count > 1)
		qsort(map->chunk, map->count, sizeof *map->chunk, by_offset);
	for (size_t i = 0; i < map->count; i++) {
		struct chunk chunk = map->chunk[i];

		if (chunk.offset != covered) {
			uint64_t first = chunk.offset < covered ? chunk.offset : covered;

			return error_set(e, "task %" PRIu64 " (offset %" PRIu64 ") is %s", first + 1, first,
					 chunk.offset < covered ? "planned twice" : "given to no rank");
		}
		covered += chunk.count;
		if (kept > 0 && map->chunk[kept - 1].rank == chunk.rank)
			map->chunk[kept - 1].count += chunk.count;
		else
			map->chunk[kept++] = chunk;
	}
	map->count = kept;
	if (covered != items)
		return error_set(e, "the plan is for %" PRIu64 " items, but this run has %" PRIu64, covered, items);
	return 0;
}

int chunkmap_read(struct chunkmap *map, const char *path, uint64_t items, int ranks, struct error *e)
{
	static const struct column columns[] = {
		{ "rank", NULL, false },
		{ "offset", NULL, true },
		{ "count", NULL, true },
		{ "task", NULL, true },
		{ 0 },
	};
	struct table *table = table_open(path, columns, e);
	chunk_list chunks = { 0 };

	if (!table)
		return -1;

	int status = read_chunks(table, ranks, &chunks, e);

	*map = (struct chunkmap){ chunks.count, chunks.items };
	if (status == 0 && tile(map, items, e) < 0)
		status = error_prefix(e, "%s", input_name(table_input(table)));
	if (status < 0)
		chunkmap_free(map);
	table_close(table);
	return status;
}

void chunkmap_free(struct chunkmap *map)
{
	free(map->chunk);
	*map = (struct chunkmap){ 0 };
}

int chunkmap_read_counts(const char *path, uint64_t items, int ranks, uint64_t *count, struct error *e)
{
	struct chunkmap map;
	size_t next = 0;

	if (chunkmap_read(&map, path, items, ranks, e) < 0)
		return -1;
	for (int rank = 0; rank < ranks; rank++)
		count[rank] = next < map.count && map.chunk[next].rank == rank ? map.chunk[next++].count : 0;

	bool in_order = next == map.count;

	chunkmap_free(&map);
	if (!in_order)
		return error_set(
			e,
			"%s: each rank needs one range, in rank order, as from schedplan split or group --contiguous",
			path);
	return 0;
}
