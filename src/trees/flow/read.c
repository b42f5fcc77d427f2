#include "flow/read.h"
#include "base/progress.h"
#include "format/archive.h"
#include "format/graph6.h"
#include "io/record.h"
#include "par/threads.h"
#include <string.h>
#include <sys/stat.h>

enum { PIECE_BYTES = 1 << 17, LINE_BYTES_MAX = 1 << 28 };

struct text_reader {
	struct producer producer;
	struct input *in;
	uint64_t lines;
};

static unsigned count_newlines(const char *bytes, size_t size)
{
	unsigned count = 0;

#pragma omp simd reduction(+ : count)
	for (size_t i = 0; i < size; i++)
		count += bytes[i] == '\n';
	return count;
}

/* Whole lines in bulk, cut at the same places however the bytes arrive. */
static int next_lines(struct producer *producer, struct piece *piece, struct error *e)
{
	struct text_reader *reader = (struct text_reader *)producer;

	for (ssize_t wanted = PIECE_BYTES; wanted <= LINE_BYTES_MAX; wanted *= 2) {
		const char *bytes;
		ssize_t size = input_peek(reader->in, wanted, &bytes, e);

		if (size <= 0)
			return size;
		const char *last = size < wanted ? bytes + size - 1 : memrchr(bytes, '\n', wanted);

		if (!last)
			continue;
		piece->first = reader->lines + 1;
		piece->bytes.size = 0;
		buffer_append(&piece->bytes, bytes, last + 1 - bytes);
		input_skip(reader->in, piece->bytes.size);
		reader->lines += count_newlines(piece->bytes.data, piece->bytes.size);
		return 1;
	}
	return error_set(e, "%s:%llu: the line is longer than %d MB", input_name(reader->in),
			 (unsigned long long)reader->lines + 1, LINE_BYTES_MAX >> 20);
}

static const char *skip_prefix(const char *at, const char *prefix)
{
	return strncmp(at, prefix, strlen(prefix)) ? at : at + strlen(prefix);
}

static bool is_blank(char c)
{
	return c == ' ' || c == '\t' || c == '\r';
}

/* A byte-order mark or a header may be on any line, since files get concatenated. */
static int play_line(const char *at, const char *end, struct lane *lane)
{
	if (*at != ':') {
		at = skip_prefix(at, "\xef\xbb\xbf");
		at = skip_prefix(skip_prefix(at + strspn(at, " \t"), ">>sparse6<<"), ">>graph6<<");
	}
	while (end > at && is_blank(end[-1]))
		end--;
	if (at == end || *at == '#')
		return 0;
	if (!graph6_parse(at, end - at, &lane->tree, &lane->error))
		return lane_tree(lane, &lane->tree);
	if (memchr(at, 0, end - at))
		error_set(&lane->error, "this is UTF-16 or binary data, neither an archive nor sparse6 or graph6");
	else if (memchr(at, '\r', end - at))
		error_set(&lane->error, "lines must end in LF or CRLF, not in CR alone");
	return -1;
}

static int play_lines(struct producer *producer, struct piece *piece, struct lane *lane)
{
	const char *at = piece->bytes.data, *stop = at + piece->bytes.size;

	for (uint64_t line = piece->first; at < stop; line++) {
		const char *end = memchr(at, '\n', stop - at);

		end = end ? end : stop;
		if (play_line(at, end, lane))
			return lane_fail_at(lane, input_name(((struct text_reader *)producer)->in), ":", line);
		at = end + 1;
	}
	return 0;
}

static int read_input(struct input *in, bool alone, bool empty_is_fine, struct flow *flow, struct error *e)
{
	struct text_reader reader = { { next_lines, play_lines }, .in = in };
	int is_archive = record_is_next(in, e);

	if (is_archive)
		return is_archive < 0 ? -1 : archive_read(in, alone, flow, e);
	if (flow_section(flow, &(struct section){ 0 }, &reader.producer, e))
		return -1;
	return input_offset(in) || empty_is_fine ? 0 : error_set(e, "%s: there is nothing in it", input_name(in));
}

int read_trees(char **paths, bool empty_is_fine, struct flow *flow, struct error *e)
{
	bool alone = !paths[0] || !paths[1];
	int status = 0;

	progress_start("trees", 0);
	for (int i = 0; !status && (i == 0 || (paths[0] && paths[i])); i++) {
		struct input *in = input_open(paths[i], e);

		status = in ? read_input(in, alone, empty_is_fine, flow, e) : -1;
		input_close(in);
	}
	progress_end();
	return status;
}

int read_threads(char **paths, int64_t asked)
{
	const double archive_s_per_byte = 1e-7;
	double bytes = paths[0] ? 0 : INFINITY;

	for (struct stat status; *paths; paths++)
		bytes += !stat(*paths, &status) && S_ISREG(status.st_mode) ? status.st_size : INFINITY;
	return threads_choose(asked, bytes * archive_s_per_byte);
}
