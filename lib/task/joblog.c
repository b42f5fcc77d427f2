#include "task/joblog.h"
#include "base/cli.h"
#include "base/text.h"
#include "io/input.h"
#include <stdlib.h>
#include <string.h>

enum { SEQ, HOST, START, RUNTIME, SENT, RECEIVED, STATUS, SIGNAL, COMMAND, RUNTIME_WIDTH = 10 };

struct joblog {
	struct input *input;
	struct buffer line;
	int64_t line_number;
	bool crlf;
};

static void swap_bytes(char *text, size_t size, char from, char to)
{
	for (char *at = text; (at = memchr(at, from, text + size - at)); at++)
		*at = to;
}

static char *put_integer(char *out, int64_t value)
{
	out = format_integer(out, value);
	*out = '\t';
	return out + 1;
}

static char *put_seconds(char *out, double seconds, int decimals, int width)
{
	char text[NUMBER_TEXT_SIZE];
	int length = format_fixed(text, seconds, decimals) - text;

	for (; width > length; width--)
		*out++ = ' ';
	out = mempcpy(out, text, length);
	*out = '\t';
	return out + 1;
}

void joblog_format(const struct joblog_entry *entry, struct buffer *to)
{
	size_t command_size = strlen(entry->command);
	char *out = buffer_room(to, COMMAND * NUMBER_TEXT_SIZE + strlen(entry->host) + command_size);

	out = put_integer(out, entry->seq);
	out = stpcpy(stpcpy(out, entry->host), "\t");
	out = put_seconds(out, entry->start_s, 3, 0);
	out = put_seconds(out, entry->seconds, 3, RUNTIME_WIDTH);
	out = put_integer(out, entry->sent_bytes);
	out = put_integer(out, entry->received_bytes);
	out = put_integer(out, entry->status);
	out = put_integer(out, entry->signal);
	memcpy(out, entry->command, command_size);
	swap_bytes(out, command_size, '\n', '\0');
	to->size = stpcpy(out + command_size, "\n") - to->data;
}

/* Not input_line(): a command may hold any byte, and a line with no end is not to be trusted. */
static int read_whole_line(struct joblog *log, struct error *e)
{
	const char *bytes, *end = NULL;

	for (ssize_t seen = 0, size; !end; seen = size) {
		size = input_peek(log->input, seen + 1, &bytes, e);
		if (size == seen && seen)
			cli_note("%s: the last line has no end, and is left out", input_name(log->input));
		if (size <= seen)
			return size < 0 ? -1 : 0;
		end = memchr(bytes + seen, '\n', size - seen);
	}
	buffer_clear(&log->line);
	buffer_append(&log->line, bytes, end - bytes - (log->crlf && end > bytes && end[-1] == '\r'));
	input_skip(log->input, end - bytes + 1);
	swap_bytes(log->line.data, log->line.size, '\0', '\n');
	log->line_number++;
	return 1;
}

static bool is_header(const struct buffer *line)
{
	return strstr(line->data, "Seq\tHost\tStarttime\t") && !strchr("0123456789", line->data[0]);
}

struct joblog *joblog_open(const char *path, struct error *e)
{
	struct joblog *log = NEW(struct joblog, 1);
	int got = (log->input = input_open(path, e)) ? read_whole_line(log, e) : -1;

	if (got > 0 && !is_header(&log->line))
		got = error_set(e, "%s:1: not a job log, whose columns are Seq, Host, ... between TABs", path);
	if (got < 0) {
		joblog_close(log);
		return NULL;
	}
	log->crlf = got && log->line.data[log->line.size - 1] == '\r';
	return log;
}

void joblog_close(struct joblog *log)
{
	if (log->input)
		input_close(log->input);
	buffer_free(&log->line);
	free(log);
}

static bool parse_entry(char *line, struct joblog_entry *entry)
{
	char *cells[COMMAND];
	int64_t seq, sent, received, status, signal;

	for (int i = 0; i < COMMAND; i++)
		cells[i] = strsep(&line, "\t");
	if (!line || !parse_integer(cells[SEQ], &seq) || !parse_integer(cells[SENT], &sent) ||
	    !parse_integer(cells[RECEIVED], &received) || !parse_integer(cells[STATUS], &status) ||
	    !parse_integer(cells[SIGNAL], &signal))
		return false;
	*entry = (struct joblog_entry){ seq, cells[HOST], 0, 0, sent, received, (int)status, (int)signal, line };
	return parse_real(cells[START], &entry->start_s) && parse_real(cells[RUNTIME], &entry->seconds) && seq > 0 &&
	       sent >= 0 && received >= 0 && entry->seconds >= 0;
}

int joblog_next(struct joblog *log, struct joblog_entry *entry, struct error *e)
{
	int got;

	while ((got = read_whole_line(log, e)) > 0) {
		const char *line = log->line.data;

		if (!line[strspn(line, " \t\r")] || is_header(&log->line))
			continue;
		if (parse_entry(log->line.data, entry))
			return 1;
		return error_set(e, "%s:%lld: not a line of a job log", input_name(log->input),
				 (long long)log->line_number);
	}
	return got;
}

uint64_t joblog_offset(const struct joblog *log)
{
	return input_offset(log->input);
}
