/* A growing run of bytes or text.  It starts zeroed, and a NUL follows whatever was last appended. */
#pragma once
#include "base/error.h"
#include <stddef.h>

struct buffer {
	char *data;
	size_t size, capacity;
};

/* Room for that many more bytes and a NUL; returns where they go.  The caller then raises size. */
char *buffer_room(struct buffer *, size_t more);
void buffer_append(struct buffer *, const void *bytes, size_t size);
void buffer_puts(struct buffer *, const char *text);
void buffer_putc(struct buffer *, char c);
void buffer_printf(struct buffer *, const char *format, ...) PRINTF_LIKE(2);

/* Empty it, keeping the memory; data is then "". */
void buffer_clear(struct buffer *);
void buffer_free(struct buffer *);
