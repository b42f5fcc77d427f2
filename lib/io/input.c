/* Built on inflate(), because gzread() waits to fill its buffer and so cannot answer a pipe line by line. */
#include "io/input.h"
#include "base/alloc.h"
#include "base/text.h"
#include "io/claims.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { CHUNK_BYTES = 1 << 18, PIPE_BYTES = 1 << 20, LINE_MAX_BYTES = 1 << 28 };

struct input {
	int fd;
	char *name;
	bool is_file, sniffed, ended;
	struct buffer window; /* what is unread starts at next */
	size_t next;
	uint64_t offset;
	int64_t line_number;
	char line_end; /* LF, or CR if the first line ends in that alone */

	char *packed; /* NULL unless gzipped */
	z_stream gzip;
	bool inside_member;
};

static bool stdin_refused;

void input_refuse_stdin(void)
{
	stdin_refused = true;
}

static int open_file(const char *path, struct stat *status, struct error *e)
{
	if (!path && stdin_refused)
		return error_set(e, "MPI launchers lose data sent to stdin; name a file instead");
	int fd = path ? open(path, O_RDONLY | O_CLOEXEC) : fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3);

	if (fd < 0 || fstat(fd, status))
		return error_system(e, "%s", path ? path : "stdin");
	if (!claim_file(status, false, path ? path : "stdin", e))
		return fd;
	close(fd);
	return -1;
}

struct input *input_of_bytes(const char *name, const void *bytes, size_t size)
{
	struct input *in = NEW(struct input, 1);

	*in = (struct input){ .fd = -1, .name = alloc_text(name), .ended = true, .line_end = '\n' };
	buffer_append(&in->window, bytes, size);
	return in;
}

struct input *input_open(const char *path, struct error *e)
{
	struct stat status = { 0 };

	if (path && !strcmp(path, "-"))
		path = NULL;
	int fd = open_file(path, &status, e);

	if (fd < 0)
		return NULL;
	if (S_ISFIFO(status.st_mode))
		fcntl(fd, F_SETPIPE_SZ, PIPE_BYTES);
	struct input *in = input_of_bytes(path ? path : "stdin", NULL, 0);

	in->fd = fd;
	in->is_file = S_ISREG(status.st_mode);
	in->ended = false;
	return in;
}

void input_close(struct input *in)
{
	if (!in)
		return;
	if (in->packed)
		inflateEnd(&in->gzip);
	if (in->fd >= 0)
		close(in->fd);
	buffer_free(&in->window);
	free(in->packed);
	free(in->name);
	free(in);
}

const char *input_name(const struct input *in)
{
	return in->name;
}

int64_t input_line_number(const struct input *in)
{
	return in->line_number;
}

uint64_t input_offset(const struct input *in)
{
	return in->offset;
}

int input_fail(const struct input *in, struct error *e, const char *format, ...)
{
	struct error cause;
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(cause.text, sizeof cause.text, format, arguments);
	va_end(arguments);
	if (!in->line_number)
		return error_set(e, "%s: %s", in->name, cause.text);
	return error_set(e, "%s:%lld: %s", in->name, (long long)in->line_number, cause.text);
}

static bool writer_is_behind(const struct input *in)
{
	return !in->is_file && poll(&(struct pollfd){ .fd = in->fd, .events = POLLIN }, 1, 0) == 0;
}

bool input_would_wait(const struct input *in)
{
	return in->next == in->window.size && !in->ended && !in->gzip.avail_in && writer_is_behind(in);
}

static ssize_t read_some(struct input *in, char *bytes, struct error *e)
{
	ssize_t count;

	if (writer_is_behind(in))
		fflush(stdout);
	while ((count = read(in->fd, bytes, CHUNK_BYTES)) < 0 && errno == EINTR)
		;
	return count < 0 ? error_system(e, "%s", in->name) : count;
}

static ssize_t inflate_some(struct input *in, char *bytes, struct error *e)
{
	z_stream *z = &in->gzip;

	z->next_out = (Bytef *)bytes;
	z->avail_out = CHUNK_BYTES;
	while (z->avail_out == CHUNK_BYTES) {
		in->inside_member |= z->avail_in > 0;
		int status = inflate(z, Z_NO_FLUSH);

		if (status == Z_STREAM_END) {
			in->inside_member = false;
			inflateReset(z);
		} else if (status == Z_BUF_ERROR) {
			ssize_t count = read_some(in, in->packed, e);

			if (!count && in->inside_member)
				return error_set(e, "%s: the gzip data is truncated", in->name);
			if (count <= 0)
				return count;
			z->next_in = (Bytef *)in->packed;
			z->avail_in = count;
		} else if (status != Z_OK) {
			return error_set(e, "%s: the gzip data is damaged: %s", in->name,
					 z->msg ? z->msg : zError(status));
		}
	}
	return CHUNK_BYTES - z->avail_out;
}

/* Decide from the first two bytes, which are in the window, whether what follows is gzip. */
static int sniff(struct input *in, struct error *e)
{
	in->sniffed = true;
	if (in->window.size < 2 || memcmp(in->window.data, "\x1f\x8b", 2) != 0)
		return 0;
	in->packed = in->window.data;
	in->gzip.next_in = (Bytef *)in->packed;
	in->gzip.avail_in = in->window.size;
	in->window = (struct buffer){ 0 };
	buffer_clear(&in->window);
	return inflateInit2(&in->gzip, 16 + MAX_WBITS) == Z_OK ? 0 : error_set(e, "%s: out of memory", in->name);
}

static int fill(struct input *in, struct error *e)
{
	struct buffer *window = &in->window;

	if (in->next) {
		window->size -= in->next;
		memmove(window->data, window->data + in->next, window->size);
		in->next = 0;
	}
	do {
		ssize_t count = (in->packed ? inflate_some : read_some)(in, buffer_room(window, CHUNK_BYTES), e);

		if (count < 0)
			return -1;
		window->size += count;
		in->ended = !count;
	} while (!in->sniffed && !in->ended && window->size == 1 && window->data[0] == '\x1f');
	return in->sniffed ? 0 : sniff(in, e);
}

ssize_t input_peek(struct input *in, size_t wanted, const char **bytes, struct error *e)
{
	while (in->window.size - in->next < wanted && !in->ended)
		if (fill(in, e))
			return -1;
	*bytes = in->window.data + in->next;
	return (ssize_t)(in->window.size - in->next);
}

void input_skip(struct input *in, size_t size)
{
	in->next += size;
	in->offset += size;
}

ssize_t input_read(struct input *in, void *bytes, size_t size, struct error *e)
{
	size_t done = 0;

	while (done < size) {
		const char *ready;
		ssize_t count = input_peek(in, 1, &ready, e);

		if (count <= 0)
			return count ? -1 : (ssize_t)done;
		size_t taken = (size_t)count < size - done ? (size_t)count : size - done;

		memcpy((char *)bytes + done, ready, taken);
		input_skip(in, taken);
		done += taken;
	}
	return (ssize_t)done;
}

/* The length of the next line with its end, if it has one; 0 at the end. */
static ssize_t line_length(struct input *in, struct error *e)
{
	for (ssize_t searched = 0;;) {
		const char *bytes;
		ssize_t count = input_peek(in, searched + 1, &bytes, e);

		if (count <= searched)
			return count;
		const char *end = memchr(bytes + searched, in->line_end, count - searched);
		const char *cr = in->line_number ? NULL : memchr(bytes, '\r', end ? end - bytes : count - 1);

		if (cr && cr[1] != '\n' && cr[1] != '\r') {
			in->line_end = '\r';
			end = cr;
		}
		if (end)
			return end + 1 - bytes;
		if (count > LINE_MAX_BYTES)
			return error_set(e, "%s: a line is longer than %d MB", in->name, LINE_MAX_BYTES >> 20);
		searched = count;
	}
}

int input_line(struct input *in, char **line, struct error *e)
{
	ssize_t length = line_length(in, e);

	if (length <= 0)
		return (int)length;
	char *start = in->window.data + in->next, *end = start + length;

	input_skip(in, length);
	in->line_number++;
	if (memchr(start, 0, length))
		return input_fail(in, e, "this is UTF-16 or binary data, not text; save it as UTF-8");
	end -= end[-1] == '\n';
	while (end > start && end[-1] == '\r')
		end--;
	*end = 0;
	/* On any line, since files get concatenated. */
	*line = start + (*start == '\xef' && text_starts(start, "\xef\xbb\xbf") ? 3 : 0);
	return 1;
}

int input_slurp(const char *path, struct buffer *all, struct error *e)
{
	struct input *in = input_open(path, e);
	const char *bytes;
	ssize_t count;

	if (!in)
		return -1;
	do {
		if ((count = input_peek(in, 1, &bytes, e)) < 0)
			break;
		buffer_append(all, bytes, count);
		input_skip(in, count);
	} while (count);
	input_close(in);
	return (int)count;
}
