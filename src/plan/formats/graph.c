#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "formats/metis_files.h"
#include "io/input.h"

#define MAX_DIGITS 15 /* so that a double holds the number exactly */
#define MAX_EDGE_ENDS 2000000000

struct reader {
	struct input *input;
	struct blocks *blocks;
	const char *at;
	bool has_sizes, has_weights, has_edge_weights;
	int64_t header_line, declared_edges;
	int32_t edge_ends, edge_room;
	int64_t *line;      /* by vertex */
	uint64_t *balance;  /* by vertex: a hash of the edges that it lists, less that of those that list it */
	int32_t *listed_by; /* by vertex: 1 + the last vertex that listed it */
};

static bool is_blank(char c)
{
	return c == ' ' || c == '\t' || c == '\r';
}

static bool line_has_more(struct reader *reader)
{
	while (is_blank(*reader->at))
		reader->at++;
	return *reader->at;
}

/* The next line that is no comment. */
static int next_line(struct reader *reader, struct error *e)
{
	char *line;
	int more;

	while ((more = input_line(reader->input, &line, e)) > 0) {
		reader->at = line;
		if (!line_has_more(reader) || *reader->at != '%')
			break;
	}
	return more;
}

static int next_filled_line(struct reader *reader, struct error *e)
{
	int more;

	while ((more = next_line(reader, e)) > 0 && !line_has_more(reader))
		continue;
	return more;
}

static int refuse_number(const struct reader *reader, const char *what, struct error *e)
{
	int length = (int)strcspn(reader->at, " \t\r");

	if (length == 0)
		return input_fail(reader->input, e, "%s is missing", what);
	return input_fail(reader->input, e, "%s must be a whole number, 0 or more, of up to %d digits, not \"%.*s\"",
			  what, MAX_DIGITS, length < 40 ? length : 40, reader->at);
}

/* Returns the number, or -1.  Graphs are mostly digits, so this is where reading spends its time. */
static inline int64_t read_number(struct reader *reader, const char *what, struct error *e)
{
	uint64_t value = 0;

	line_has_more(reader);

	const char *end = reader->at;

	for (; *end >= '0' && *end <= '9'; end++)
		value = 10 * value + (uint64_t)(*end - '0');
	if (end == reader->at || end - reader->at > MAX_DIGITS || (*end && !is_blank(*end)))
		return refuse_number(reader, what, e);
	reader->at = end;
	return (int64_t)value;
}

static int read_format(struct reader *reader, struct error *e)
{
	int64_t format = line_has_more(reader) ? read_number(reader, "the header's format", e) : 0;

	if (format < 0)
		return -1;
	if (format > 111 || format / 10 % 10 > 1 || format % 10 > 1)
		return input_fail(reader->input, e, "the header's format must be up to three digits, each 0 or 1");
	reader->has_sizes = format / 100;
	reader->has_weights = format / 10 % 10;
	reader->has_edge_weights = format % 10;

	int64_t weights = line_has_more(reader) ? read_number(reader, "the number of weights", e) : 1;

	if (weights < 0)
		return -1;
	if (weights > 1)
		return input_fail(reader->input, e,
				  "%" PRId64 " weights per vertex: only one, the work, can be balanced", weights);
	return line_has_more(reader) ? input_fail(reader->input, e, "the header has more than four numbers") : 0;
}

static int read_header(struct reader *reader, struct error *e)
{
	int more = next_filled_line(reader, e);

	if (more <= 0)
		return more < 0 ? -1 : error_set(e, "%s: the graph is empty", input_name(reader->input));
	reader->header_line = input_line_number(reader->input);

	int64_t vertices = read_number(reader, "the header's number of vertices", e);

	if (vertices < 0 || (reader->declared_edges = read_number(reader, "the header's number of edges", e)) < 0 ||
	    read_format(reader, e) < 0)
		return -1;
	if (vertices < 1 || vertices > MAX_EDGE_ENDS || reader->declared_edges > MAX_EDGE_ENDS / 2)
		return input_fail(reader->input, e, "a graph may have 1 to %d vertices and up to %d edges",
				  MAX_EDGE_ENDS, MAX_EDGE_ENDS / 2);
	if (memory_check(120.0 * (double)vertices + 60.0 * (double)reader->declared_edges, "this graph", e) < 0)
		return error_prefix(e, "%s:%" PRId64, input_name(reader->input), reader->header_line);
	reader->edge_room = (int32_t)(2 * reader->declared_edges);
	*reader->blocks = blocks_create((int32_t)vertices, reader->edge_room);
	reader->line = alloc_aligned(vertices, sizeof *reader->line);
	reader->balance = alloc_aligned(vertices, sizeof *reader->balance);
	reader->listed_by = alloc_aligned(vertices, sizeof *reader->listed_by);
	return 0;
}

/* Reading goes on past the header's count, since an edge listed at one end only is the more useful thing to report. */
static int make_edge_room(struct reader *reader, struct error *e)
{
	struct blocks *blocks = reader->blocks;

	if (reader->edge_room > MAX_EDGE_ENDS / 2)
		return input_fail(reader->input, e, "more edges than the header says");
	reader->edge_room = 2 * reader->edge_room + 2;
	blocks->neighbour = alloc_resize(blocks->neighbour, reader->edge_room, sizeof *blocks->neighbour);
	blocks->traffic = alloc_resize(blocks->traffic, reader->edge_room, sizeof *blocks->traffic);
	return 0;
}

static uint64_t edge_hash(int32_t a, int32_t b, int64_t weight)
{
	uint64_t ends = a < b ? (uint64_t)a << 32 | (uint32_t)b : (uint64_t)b << 32 | (uint32_t)a;
	uint64_t hash = ends * UINT64_C(0x9e3779b97f4a7c15) + (uint64_t)weight;

	return (hash ^ hash >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
}

static int read_edge(struct reader *reader, int32_t vertex, struct error *e)
{
	int64_t number = read_number(reader, "a neighbour", e), weight = 1;

	if (number < 0 || (reader->has_edge_weights && (weight = read_number(reader, "an edge's weight", e)) < 0))
		return -1;
	if (number < 1 || number > reader->blocks->count)
		return input_fail(reader->input, e, "neighbour %" PRId64 ": vertices are numbered from 1 to %d", number,
				  reader->blocks->count);

	int32_t other = (int32_t)number - 1;
	uint64_t hash = edge_hash(vertex, other, weight);

	if (other == vertex)
		return input_fail(reader->input, e, "vertex %d lists itself as a neighbour", vertex + 1);
	if (reader->listed_by[other] == vertex + 1)
		return input_fail(reader->input, e, "vertex %d lists neighbour %d twice", vertex + 1, other + 1);
	if (reader->edge_ends == reader->edge_room && make_edge_room(reader, e) < 0)
		return -1;
	reader->listed_by[other] = vertex + 1;
	reader->balance[vertex] += hash;
	reader->balance[other] -= hash;
	reader->blocks->neighbour[reader->edge_ends] = other;
	reader->blocks->traffic[reader->edge_ends++] = (double)weight;
	return 0;
}

static int read_vertex(struct reader *reader, int32_t vertex, struct error *e)
{
	struct blocks *blocks = reader->blocks;
	int64_t size = 0, weight = 1;
	int more = next_line(reader, e);

	if (more <= 0)
		return more < 0 ? -1
				: input_fail(reader->input, e, "the file ends after %d of the header's %d vertices",
					     vertex, blocks->count);
	if ((reader->has_sizes && (size = read_number(reader, "the vertex's size", e)) < 0) ||
	    (reader->has_weights && (weight = read_number(reader, "the vertex's weight", e)) < 0))
		return -1;
	reader->line[vertex] = input_line_number(reader->input);
	blocks->work[vertex] = (double)weight;
	blocks->size[vertex] = (double)(reader->has_sizes ? size : weight);
	while (line_has_more(reader))
		if (read_edge(reader, vertex, e) < 0)
			return -1;
	blocks->first_edge[vertex + 1] = reader->edge_ends;
	return 0;
}

static int check_edge(const struct reader *reader, int32_t vertex, int32_t edge, struct error *e)
{
	const struct blocks *blocks = reader->blocks;
	int32_t other = blocks->neighbour[edge], back = blocks->first_edge[other];

	while (back < blocks->first_edge[other + 1] && blocks->neighbour[back] != vertex)
		back++;
	if (back == blocks->first_edge[other + 1])
		error_set(e, "vertex %d lists %d, but vertex %d (line %" PRId64 ") does not list %d", vertex + 1,
			  other + 1, other + 1, reader->line[other], vertex + 1);
	else if (blocks->traffic[back] != blocks->traffic[edge])
		error_set(e, "edge %d-%d weighs %.0f here, but %.0f on line %" PRId64, vertex + 1, other + 1,
			  blocks->traffic[edge], blocks->traffic[back], reader->line[other]);
	else
		return 0;
	return error_prefix(e, "%s:%" PRId64, input_name(reader->input), reader->line[vertex]);
}

static int check_symmetry(const struct reader *reader, struct error *e)
{
	const struct blocks *blocks = reader->blocks;

	for (int32_t vertex = 0; vertex < blocks->count; vertex++)
		if (reader->balance[vertex] != 0)
			for (int32_t edge = blocks->first_edge[vertex]; edge < blocks->first_edge[vertex + 1]; edge++)
				if (check_edge(reader, vertex, edge, e) < 0)
					return -1;
	return 0;
}

static int read_graph(struct reader *reader, struct error *e)
{
	if (read_header(reader, e) < 0)
		return -1;
	for (int32_t vertex = 0; vertex < reader->blocks->count; vertex++)
		if (read_vertex(reader, vertex, e) < 0)
			return -1;

	int more = next_filled_line(reader, e);

	if (more > 0)
		return input_fail(reader->input, e, "more than the header's %d vertices (an empty line counts as one)",
				  reader->blocks->count);
	if (more < 0 || check_symmetry(reader, e) < 0)
		return -1;
	if (reader->edge_ends != 2 * reader->declared_edges)
		return error_set(
			e, "%s:%" PRId64 ": the header says %" PRId64 " edges, but there are %d (each counts once)",
			input_name(reader->input), reader->header_line, reader->declared_edges, reader->edge_ends / 2);
	return 0;
}

int graph_read(struct blocks *blocks, bool *has_sizes, const char *path, struct error *e)
{
	struct reader reader = { .input = input_open(path, e), .blocks = blocks };

	if (!reader.input)
		return -1;
	*blocks = (struct blocks){ 0 };

	int status = read_graph(&reader, e);

	if (status < 0)
		blocks_free(blocks);
	*has_sizes = reader.has_sizes;
	input_close(reader.input);
	free(reader.line);
	free(reader.balance);
	free(reader.listed_by);
	return status;
}
