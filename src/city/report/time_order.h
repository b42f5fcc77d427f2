/* Items in the order of their times, by counting: those of one second keep their order. */
#pragma once
#include <stddef.h>
#include <stdint.h>

/* The items of second t are items[first[t]] to items[first[t + 1] - 1]. */
struct timeline {
	size_t *first;
	uint32_t *items;
};

/* Item i happens at times_s[i]; those after end_s are left out. */
struct timeline timeline_of(const int32_t *times_s, size_t count, int32_t end_s);
void timeline_free(struct timeline *);
