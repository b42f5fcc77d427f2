#include "par/sum.h"

#include <math.h>
#include <string.h>

#include "par/ranks.h"

enum { DIGIT_BITS = 32, LOWEST_EXPONENT = -1074, TERMS_BETWEEN_CARRIES = 1 << 28 };
static const uint64_t DIGIT_MASK = 0xffffffff;

/* Afterwards every digit but the top one, which holds the sign, lies from 0 up to 2^32. */
static void carry(struct sum *s)
{
	for (int i = 0; i + 1 < SUM_DIGITS; i++) {
		s->digit[i + 1] += s->digit[i] >> DIGIT_BITS;
		s->digit[i] &= (int64_t)DIGIT_MASK;
	}
	s->uncarried = 0;
}

void sum_add(struct sum *s, double term)
{
	uint64_t bits;

	if (!isfinite(term)) {
		s->not_finite++;
		return;
	}
	memcpy(&bits, &term, sizeof bits);
	uint64_t exponent = bits >> 52 & 0x7ff, is_normal = exponent != 0, place = exponent - is_normal;
	uint64_t mantissa = (bits & ((UINT64_C(1) << 52) - 1)) | is_normal << 52;
	unsigned __int128 shifted = (unsigned __int128)mantissa << place % DIGIT_BITS;
	int64_t sign = bits >> 63 ? -1 : 1, *digit = &s->digit[place / DIGIT_BITS];

	for (int i = 0; i < 3; i++)
		digit[i] += sign * (int64_t)(shifted >> i * DIGIT_BITS & DIGIT_MASK);
	if (++s->uncarried >= TERMS_BETWEEN_CARRIES)
		carry(s);
}

void sum_merge(struct sum *s, const struct sum *other)
{
	for (int i = 0; i < SUM_DIGITS; i++)
		s->digit[i] += other->digit[i];
	s->not_finite += other->not_finite;
	carry(s);
}

void sum_over_ranks(struct sum *sums, size_t count)
{
	for (size_t i = 0; i < count; i++)
		carry(&sums[i]);
	ranks_reduce_integers((int64_t *)sums, count * (sizeof *sums / sizeof(int64_t)), RANKS_SUM);
	for (size_t i = 0; i < count; i++)
		carry(&sums[i]);
}

double sum_value(const struct sum *s)
{
	struct sum magnitude = *s;
	double value = 0;

	if (s->not_finite)
		return NAN;
	carry(&magnitude);
	int sign = magnitude.digit[SUM_DIGITS - 1] < 0 ? -1 : 1;
	for (int i = 0; i < SUM_DIGITS; i++)
		magnitude.digit[i] *= sign;
	carry(&magnitude);
	for (int i = 0; i < SUM_DIGITS; i++)
		if (magnitude.digit[i])
			value += ldexp((double)magnitude.digit[i], i * DIGIT_BITS + LOWEST_EXPONENT);
	return sign * value;
}
