/* chunks MAP ITEMS RANKS [counts]: prints what the chunk-map reader makes of a file. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "io/chunkmap.h"

static int print_counts(const char *path, uint64_t items, int ranks, struct error *e)
{
	uint64_t count[16];

	if (chunkmap_read_counts(path, items, ranks, count, e) < 0)
		return -1;
	for (int rank = 0; rank < ranks; rank++)
		printf("%" PRIu64 ";", count[rank]);
	return 0;
}

static int print_chunks(const char *path, uint64_t items, int ranks, struct error *e)
{
	struct chunkmap map;

	if (chunkmap_read(&map, path, items, ranks, e) < 0)
		return -1;
	for (const struct chunk *chunk = map.chunk; chunk < map.chunk + map.count; chunk++)
		printf("%d:%" PRIu64 "+%" PRIu64 ";", chunk->rank, chunk->offset, chunk->count);
	chunkmap_free(&map);
	return 0;
}

int main(int argc, char **argv)
{
	struct error e;
	int ranks = (int)strtol(argv[3], NULL, 10);

	if ((argc > 4 ? print_counts : print_chunks)(argv[1], strtoull(argv[2], NULL, 10), ranks, &e) == 0)
		return 0;
	puts(e.text);
	return 1;
}
