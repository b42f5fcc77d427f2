#include <stdlib.h>

#include "base/alloc.h"
#include "base/text.h"
#include "formats/metis_files.h"
#include "io/input.h"

static int read_parts(struct input *input, int32_t *map, int32_t blocks, int32_t *parts, struct error *e)
{
	int32_t count = 0;
	char *line;
	int more;

	*parts = 0;
	while ((more = input_line(input, &line, e)) > 0) {
		int64_t part;

		line = text_trim(line);
		if (!*line || *line == '%')
			continue;
		if (!parse_integer(line, &part) || part < 0 || part >= MAX_GRAPH_WORKERS)
			return input_fail(input, e, "a line holds one part, from 0 to %d, not \"%.40s\"",
					  MAX_GRAPH_WORKERS - 1, line);
		if (count == blocks)
			return input_fail(input, e, "more lines than the graph's %d vertices", blocks);
		map[count++] = (int32_t)part;
		if (part >= *parts)
			*parts = (int32_t)part + 1;
	}
	if (more == 0 && count < blocks)
		return input_fail(input, e, "the file ends after %d of the graph's %d vertices", count, blocks);
	return more;
}

int32_t *partition_read(const char *path, int32_t blocks, int32_t *parts, struct error *e)
{
	struct input *input = input_open(path, e);

	if (!input)
		return NULL;

	int32_t *map = NEW(int32_t, blocks);

	if (read_parts(input, map, blocks, parts, e) < 0) {
		free(map);
		map = NULL;
	}
	input_close(input);
	return map;
}

void partition_write(FILE *file, const int32_t *map, int32_t blocks)
{
	for (int32_t block = 0; block < blocks; block++) {
		char line[NUMBER_TEXT_SIZE], *end = format_integer(line, map[block]);

		*end++ = '\n';
		fwrite_unlocked(line, 1, end - line, file);
	}
}
