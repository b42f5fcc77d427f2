/* Signed integers of 256 bits.  The largest sum of 2^64 products of 32 factors below 64 needs 242. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { WIDE_LIMBS = 4, WIDE_TEXT_SIZE = 80 };

struct wide {
	uint64_t limb[WIDE_LIMBS]; /* two's complement, the lowest first */
};

struct wide wide_from(__int128 value);
struct wide wide_add(struct wide a, struct wide b);
struct wide wide_times(struct wide a, int64_t factor);
bool wide_is_negative(struct wide a);

/* For a >= 0.  Returns the remainder. */
uint64_t wide_divide(struct wide *a, uint64_t divisor);

/* In decimal.  Returns where in the buffer it starts. */
const char *wide_format(char buffer[WIDE_TEXT_SIZE], struct wide a);
bool wide_parse(const char *text, struct wide *a);
