#include "base/buffer.h"
#include "base/alloc.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *buffer_room(struct buffer *b, size_t more)
{
	if (b->capacity - b->size <= more)
		b->data = alloc_grow(b->data, &b->capacity, b->size + more + 1, 1);
	return b->data + b->size;
}

void buffer_append(struct buffer *b, const void *bytes, size_t size)
{
	char *end = buffer_room(b, size);

	if (size)
		memcpy(end, bytes, size);
	end[size] = 0;
	b->size += size;
}

void buffer_puts(struct buffer *b, const char *text)
{
	buffer_append(b, text, strlen(text));
}

void buffer_putc(struct buffer *b, char c)
{
	buffer_append(b, &c, 1);
}

void buffer_printf(struct buffer *b, const char *format, ...)
{
	for (size_t length = 64;;) {
		char *end = buffer_room(b, length);
		va_list arguments;

		va_start(arguments, format);
		length = vsnprintf(end, b->capacity - b->size, format, arguments);
		va_end(arguments);
		if (length < b->capacity - b->size) {
			b->size += length;
			return;
		}
	}
}

void buffer_clear(struct buffer *b)
{
	b->size = 0;
	*buffer_room(b, 0) = 0;
}

void buffer_free(struct buffer *b)
{
	free(b->data);
	*b = (struct buffer){ 0 };
}
