/*
 * A file or pipe, gzipped or not, read in order.  It never waits for more than it was asked for, and flushes stdout
 * before it waits, so a tool that answers row by row can be driven through a pipe.
 */
#pragma once
#include "base/buffer.h"
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct input;

/* NULL or "-" is stdin. */
struct input *input_open(const char *path, struct error *e);

/* Read a copy of bytes that are already in memory. */
struct input *input_of_bytes(const char *name, const void *bytes, size_t size);
void input_close(struct input *);

/* For messages: the path or "stdin"; the number of the last line given; bytes consumed, after decompression. */
const char *input_name(const struct input *);
int64_t input_line_number(const struct input *);
uint64_t input_offset(const struct input *);

/*
 * Look at what comes next without copying it.  Returns how many bytes lie at *bytes: at least "wanted", often more,
 * fewer only at the end; -1 on failure, such as a truncated gzip stream.  They last until the next call that reads.
 */
ssize_t input_peek(struct input *, size_t wanted, const char **bytes, struct error *e);
void input_skip(struct input *, size_t size);

/* Returns size, fewer only at the end, or -1. */
ssize_t input_read(struct input *, void *bytes, size_t size, struct error *e);

/*
 * The next line of text, without its LF, CRLF or CR, or a byte-order mark; the caller may change it, until the next
 * call. Returns 1, 0 at the end, or -1.  UTF-16, binary data and lines of over 256 MB are refused.
 */
int input_line(struct input *, char **line, struct error *e);

/* Set e to "name:line: cause" and return -1. */
int input_fail(const struct input *, struct error *e, const char *format, ...) PRINTF_LIKE(3);

/* Whether reading on would wait for the writer of a pipe: the time for a tool that works in batches to answer. */
bool input_would_wait(const struct input *);

/* Append a whole file to the buffer, as it is after decompression. */
int input_slurp(const char *path, struct buffer *, struct error *e);

/* Under an MPI launcher, which loses large stdin, opening it becomes an error. */
void input_refuse_stdin(void);
