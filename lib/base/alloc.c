#include "base/alloc.h"
#include "base/cli.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { VECTOR_BYTES = 64, HUGE_PAGE_BYTES = 2 << 20 };

static void *checked(void *memory, size_t count, size_t size)
{
	if (!memory)
		cli_fail("out of memory: could not get %.4g MB more", 1e-6 * (double)count * (double)size);
	return memory;
}

void *alloc(size_t count, size_t size)
{
	return checked(calloc(count ? count : 1, size ? size : 1), count, size);
}

void *alloc_aligned(size_t count, size_t size)
{
	size_t bytes, mapped = 0;
	void *memory = NULL;

	if (!__builtin_mul_overflow(count, size, &bytes) &&
	    posix_memalign(&memory, bytes < HUGE_PAGE_BYTES ? VECTOR_BYTES : HUGE_PAGE_BYTES, bytes ? bytes : 1))
		memory = NULL;
	checked(memory, count, size);
	/* Pages handed back come again as zeros, near the thread that first uses them. */
	if (bytes >= HUGE_PAGE_BYTES && !madvise(memory, bytes & -(size_t)HUGE_PAGE_BYTES, MADV_DONTNEED)) {
		mapped = bytes & -(size_t)HUGE_PAGE_BYTES;
		madvise(memory, mapped, MADV_HUGEPAGE);
	}
	memset((char *)memory + mapped, 0, bytes - mapped);
	return memory;
}

void *alloc_resize(void *items, size_t count, size_t size)
{
	return checked(reallocarray(items, count ? count : 1, size ? size : 1), count, size);
}

void *alloc_copy(const void *items, size_t count, size_t size)
{
	void *copy = alloc_resize(NULL, count, size);

	return count ? memcpy(copy, items, count * size) : copy;
}

char *alloc_text(const char *text)
{
	return alloc_copy(text, strlen(text) + 1, 1);
}

char *alloc_printf(const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	int length = vasprintf(&text, format, arguments);
	va_end(arguments);
	return checked(length < 0 ? NULL : text, strlen(format), 1);
}

void *alloc_grow(void *items, size_t *capacity, size_t needed, size_t size)
{
	if (needed <= *capacity)
		return items;
	*capacity = needed > 2 * *capacity + 8 ? needed : 2 * *capacity + 8;
	return alloc_resize(items, *capacity, size);
}
