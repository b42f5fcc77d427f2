/*
 * A sum of an index's terms, kept so that ties can be decided.
 *
 * A named index has terms q sqrt(s), q rational and s squarefree.  Such roots are linearly independent over the
 * rationals (Besicovitch 1940), so two sums are equal just when their q agree for every s.  The residue is the sum
 * modulo the prime 2^61 - 1 with a fixed random number for each sqrt(s): equal sums have equal residues, in whatever
 * order they were added.  Unequal sums are ordered by 106-bit values.  A formula has no residue, only a tolerance.
 */
#pragma once
#include "base/buffer.h"
#include <stdint.h>

#define FORMULA_TOLERANCE 1e-13 /* of the sum of the terms' magnitudes */
#define RESIDUE_PRIME ((UINT64_C(1) << 61) - 1)

struct exact {
	double high, low; /* the value is their sum */
	double tolerance;
	uint64_t residue;
};

/* (p / q)^power sqrt(r / s); q and s are not 0. */
struct surd {
	uint64_t p, q;
	int power;
	uint64_t r, s;
};

struct exact exact_from_surd(struct surd);
struct exact exact_from_real(double);
struct exact exact_negated(struct exact);

/* Negative, zero or positive. */
int exact_compare(const struct exact *, const struct exact *);

/* With 12 decimals, or as 1.2e-07 when it is very small or large. */
void exact_put(struct exact, struct buffer *);

/* Knuth's two-sum keeps what the addition of the high parts rounds off. */
static inline struct exact exact_sum(struct exact a, struct exact b)
{
	double sum = a.high + b.high, share = sum - a.high;
	double low = (a.high - (sum - share)) + (b.high - share) + (a.low + b.low), high = sum + low;
	uint64_t residue = a.residue + b.residue;

	return (struct exact){ high, low - (high - sum), a.tolerance + b.tolerance,
			       residue >= RESIDUE_PRIME ? residue - RESIDUE_PRIME : residue };
}
