/* Memory.  These never return NULL: with none left, the tool stops and says how much was wanted.  Release by free(). */
#pragma once
#include "base/error.h"
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Zeroed. */
void *alloc(size_t count, size_t size);
#define NEW(type, count) ((type *)alloc(count, sizeof(type)))

/* Zeroed and aligned for vectors; large blocks get huge pages, and are not touched until they are used. */
void *alloc_aligned(size_t count, size_t size);

/* What is added is not zeroed. */
void *alloc_resize(void *items, size_t count, size_t size);
void *alloc_copy(const void *items, size_t count, size_t size);
char *alloc_text(const char *text);
char *alloc_printf(const char *format, ...) PRINTF_LIKE(1);

/* Make room for at least "needed" items, doubling. */
void *alloc_grow(void *items, size_t *capacity, size_t needed, size_t size);

/* A growing array starts zeroed: ARRAY(double) times = { 0 }; PUSH(&times, 1.5); free(times.items); */
#define ARRAY(type)                     \
	struct {                        \
		type *items;            \
		size_t count, capacity; \
	}
#define RESERVE(array, needed)                                                                                         \
	((needed) > (array)->capacity ? (void)((array)->items = alloc_grow((array)->items, &(array)->capacity, needed, \
									   sizeof *(array)->items))                    \
				      : (void)0)
#define PUSH(array, ...) \
	(RESERVE(array, (array)->count + 1), (array)->items[(array)->count] = (__VA_ARGS__), (void)(array)->count++)

/* Refuse a job before it starts if it needs more than the machine, its cgroup or ulimit allows. */
int memory_check(double needed_bytes, const char *what, struct error *e);
double memory_available_bytes(void);
