#include "index/exact.h"
#include "base/map.h"
#include "base/text.h"
#include <math.h>

static const double surd_tolerance = 0x1p-84; /* 2^18 terms, each good to 2^-102 */

/* Double-double arithmetic (Dekker 1971), on the value alone. */
static struct exact wide(double high, double low)
{
	return (struct exact){ .high = high + low, .low = low - (high + low - high) };
}

static struct exact wide_product(struct exact a, struct exact b)
{
	double high = a.high * b.high;

	return wide(high, fma(a.high, b.high, -high) + (a.high * b.low + a.low * b.high));
}

static struct exact wide_quotient(double p, double q)
{
	return wide(p / q, fma(-(p / q), q, p) / q);
}

static struct exact wide_root(struct exact a)
{
	double root = sqrt(a.high);

	return wide(root, root ? (fma(-root, root, a.high) + a.low) / (2 * root) : 0);
}

static uint64_t residue_product(uint64_t a, uint64_t b)
{
	return (unsigned __int128)a * b % RESIDUE_PRIME;
}

static uint64_t residue_power(uint64_t base, uint64_t exponent)
{
	uint64_t power = 1;

	for (; exponent; exponent >>= 1, base = residue_product(base, base))
		power = exponent & 1 ? residue_product(power, base) : power;
	return power;
}

/* By Fermat's little theorem. */
static uint64_t residue_quotient(uint64_t p, uint64_t q)
{
	return residue_product(p, residue_power(q, RESIDUE_PRIME - 2));
}

/* Past the cube root, what is left has at most two prime factors. */
static uint64_t residue_of_root(uint64_t x)
{
	uint64_t outside = 1, squarefree = 1;

	for (uint64_t d = 2; d * d * d <= x; d++) {
		for (; x % (d * d) == 0; x /= d * d)
			outside *= d;
		if (x % d == 0) {
			x /= d;
			squarefree *= d;
		}
	}
	uint64_t root = llround(sqrt(x));

	if (root * root == x)
		outside *= root;
	else
		squarefree *= x;
	return residue_product(outside, hash_bytes(0, &squarefree, sizeof squarefree));
}

struct exact exact_from_surd(struct surd surd)
{
	struct exact value = wide_root(wide_quotient(surd.r, surd.s));
	uint64_t ratio = residue_power(residue_quotient(surd.p, surd.q), surd.power);

	for (int i = 0; i < surd.power; i++)
		value = wide_product(value, wide_quotient(surd.p, surd.q));
	value.tolerance = surd_tolerance * value.high;
	value.residue = residue_product(ratio, residue_quotient(residue_of_root(surd.r * surd.s), surd.s));
	return value;
}

struct exact exact_from_real(double value)
{
	return (struct exact){ .high = value, .tolerance = FORMULA_TOLERANCE * fabs(value) };
}

struct exact exact_negated(struct exact a)
{
	return (struct exact){ -a.high, -a.low, a.tolerance, (RESIDUE_PRIME - a.residue) % RESIDUE_PRIME };
}

int exact_compare(const struct exact *a, const struct exact *b)
{
	double difference = (a->high - b->high) + (a->low - b->low);

	if (fabs(difference) > fmax(a->tolerance, b->tolerance))
		return difference < 0 ? -1 : 1;
	return (a->residue > b->residue) - (a->residue < b->residue);
}

void exact_put(struct exact value, struct buffer *out)
{
	const int64_t unit = 1000000000000;

	if (fabs(value.high) <= value.tolerance)
		value = (struct exact){ 0 };
	if (value.high && (fabs(value.high) < 1e-3 || fabs(value.high) >= 1e15)) {
		buffer_printf(out, "%.12e", value.high);
		return;
	}
	if (value.high < 0) {
		buffer_putc(out, '-');
		value = exact_negated(value);
	}
	int64_t whole = (int64_t)value.high - 1; /* one is borrowed, as low may be negative */
	int64_t decimals = llround((value.high - whole + value.low) * unit);
	char *at = format_integer(buffer_room(out, 2 * NUMBER_TEXT_SIZE), whole + decimals / unit);
	char *end = format_integer(at, unit + decimals % unit);

	*at = '.';
	*end = 0;
	out->size = end - out->data;
}
