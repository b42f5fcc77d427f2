/* Whole numbers of any size, with just what counting trees needs.  One that is zeroed is 0; free its items. */
#pragma once
#include "base/alloc.h"
#include "base/buffer.h"
#include <stdint.h>

/* Base 2^32, lowest digit first, with no leading zeros. */
typedef ARRAY(uint32_t) natural;

void natural_set(natural *, uint64_t value);

/* sum must be none of the others. */
void natural_add(natural *sum, const natural *term);
void natural_add_product(natural *sum, const natural *a, const natural *b);

/* In place; returns the remainder. */
uint32_t natural_divide(natural *, uint32_t divisor);

void natural_put_decimal(const natural *, struct buffer *);
