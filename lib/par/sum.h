/* Sums that do not depend on how their terms are shared among threads and ranks: they are exact until read. */
#pragma once
#include <stddef.h>
#include <stdint.h>

enum { SUM_DIGITS = 68 };

/* Zeroed, it is the empty sum.  A term costs about 2 ns, so add up fixed blocks of a long array first. */
struct sum {
	int64_t digit[SUM_DIGITS]; /* base 2^32, from the smallest subnormal up */
	int64_t not_finite;        /* how many terms were NaN or infinite */
	int64_t uncarried;         /* terms since the last carry */
};

void sum_add(struct sum *, double term);
void sum_merge(struct sum *, const struct sum *other);

/* Collective: each of the count sums becomes its total over all ranks. */
void sum_over_ranks(struct sum *, size_t count);

/* The total, within an ulp; NaN if any term was not finite. */
double sum_value(const struct sum *);
