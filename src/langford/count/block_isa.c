#define KERNEL_FLOAT
#define KERNEL_VECTORS
#include "count/block.h"
#include "math/kernel.h"
#ifdef __SSE2__
#include <immintrin.h>
#endif

#define UNROLLED _Pragma("GCC unroll 4")
#define VECTOR(type) __attribute__((vector_size(VECTOR_BYTES), may_alias)) type
typedef VECTOR(int16_t) shorts;
typedef VECTOR(int32_t) words;
typedef VECTOR(uint32_t) wrapping;
typedef VECTOR(uint64_t) long_wrapping;
typedef VECTOR(double) doubles;
typedef VECTOR(int64_t) longs;
typedef __attribute__((may_alias)) int32_t doubled_short;

/* So many steps share each load of a row and each branch. */
enum { SHORTS = VECTOR_BYTES / 2, TILE = 4 };

/* a[2i] b[2i] + a[2i + 1] b[2i + 1] */
KERNEL words multiply_add(shorts a, shorts b)
{
#if VECTOR_BYTES == 64
	return (words)_mm512_madd_epi16((__m512i)a, (__m512i)b);
#elif VECTOR_BYTES == 32
	return (words)_mm256_madd_epi16((__m256i)a, (__m256i)b);
#elif defined(__SSE2__)
	return (words)_mm_madd_epi16((__m128i)a, (__m128i)b);
#else
	words sum;

	for (int i = 0; i < SHORTS / 2; i++)
		sum[i] = a[2 * i] * b[2 * i] + a[2 * i + 1] * b[2 * i + 1];
	return sum;
#endif
}

/* Half of the words, exactly. */
KERNEL doubles widen(words x, int half)
{
#if VECTOR_BYTES == 64
	return _mm512_cvtepi32_pd(half ? _mm512_extracti64x4_epi64((__m512i)x, 1) : _mm512_castsi512_si256((__m512i)x));
#elif VECTOR_BYTES == 32
	return _mm256_cvtepi32_pd(half ? _mm256_extracti128_si256((__m256i)x, 1) : _mm256_castsi256_si128((__m256i)x));
#else
	return (doubles){ x[2 * half], x[2 * half + 1] };
#endif
}

/* Only the sign at a step's position varies down the steps. */
KERNEL void add_neighbour(struct block *block, const struct block_plan *plan, int i, int neighbour, int16_t weight)
{
	if (neighbour < 0 || neighbour >= plan->positions)
		return;
	shorts *factor = (shorts *)block->factor[i].value;
	const shorts *sign = (const shorts *)block->sign[neighbour].value;

	UNROLLED
	for (int at = 0; at < BLOCK_LANES / SHORTS; at++)
		factor[at] += weight * sign[at];
	if (plan->step_positions & bit(neighbour)) {
		UNROLLED
		for (int at = BLOCK_LANES / SHORTS; at < EDGE_SIZE / SHORTS; at++)
			factor[at] += weight * sign[at];
	}
}

static void flip(struct block *block, const struct block_plan *plan, int position)
{
	int16_t sign = (int16_t)-block->sign[position].value[0];

	for (int i = 0; i < plan->pairs; i++) {
		int difference = plan->difference[i];
		int16_t weight = (int16_t)(difference % 2 ? 2 * sign : sign);

		add_neighbour(block, plan, i, position - difference, weight);
		add_neighbour(block, plan, i, position + difference, weight);
	}
	for (int lane = 0; lane < BLOCK_LANES; lane++)
		block->sign[position].value[lane] = sign;
}

/* Where a tile of terms lies in the block. */
struct tile {
	const struct block *block;
	const struct block_plan *plan;
	int lane, step;
};

KERNEL void load_factor(struct tile at, int i, shorts *factor)
{
	const int16_t *edge = at.block->factor[i].value;
	const doubled_short *column = (const doubled_short *)(edge + BLOCK_LANES) + at.step;
	const struct cross *cross = at.plan->cross[i];

	UNROLLED
	for (int s = 0; s < TILE; s++)
		factor[s] = *(const shorts *)(edge + at.lane) + (shorts)(column[s] + (words){ 0 });
	if (__builtin_expect(cross != NULL, 0)) {
		UNROLLED
		for (int s = 0; s < TILE; s++)
			factor[s] += *(const shorts *)&cross->value[at.step + s][at.lane];
	}
}

KERNEL void multiply_group(struct tile at, int group, shorts *product)
{
	int first = group ? at.plan->group_end[group - 1] : 0;

	load_factor(at, first, product);
	for (int i = first + 1; i < at.plan->group_end[group]; i++) {
		shorts factor[TILE];

		load_factor(at, i, factor);
		UNROLLED
		for (int s = 0; s < TILE; s++)
			product[s] *= factor[s];
	}
}

/* Two groups make a 32-bit word.  Each step gives two vectors of them: its even lanes, then its odd lanes. */
KERNEL void multiply_word(struct tile at, int word, words product[TILE][2])
{
	const shorts even_lanes = (shorts)(0xffff + (words){ 0 });
	shorts a[TILE], b[TILE];

	multiply_group(at, 2 * word, a);
	multiply_group(at, 2 * word + 1, b);
	UNROLLED
	for (int s = 0; s < TILE; s++) {
		product[s][0] = multiply_add(a[s] & even_lanes, b[s]);
		product[s][1] = multiply_add(a[s] & ~even_lanes, b[s]);
	}
}

/* Terms, or sums of terms, in every precision.  The compiler drops those that are never read. */
struct terms {
	wrapping low;
	long_wrapping long_low[2];
	real rounded;
	doubles precise[2];
};

KERNEL struct terms terms_of(words x)
{
	longs lower = (longs)((long_wrapping)x << 32) >> 32, upper = (longs)x >> 32;

	return (struct terms){ .low = (wrapping)x,
			       .long_low = { (long_wrapping)lower, (long_wrapping)upper },
			       .rounded = __builtin_convertvector(x, real),
			       .precise = { widen(x, 0), widen(x, 1) } };
}

KERNEL struct terms terms_times(struct terms a, struct terms b)
{
	return (struct terms){ .low = a.low * b.low,
			       .long_low = { a.long_low[0] * b.long_low[0], a.long_low[1] * b.long_low[1] },
			       .rounded = a.rounded * b.rounded,
			       .precise = { a.precise[0] * b.precise[0], a.precise[1] * b.precise[1] } };
}

struct totals {
	wrapping low;
	long_wrapping long_low;
	real rounded, rounded_size;
	doubles precise, precise_size;
};

KERNEL doubles size_of(doubles x)
{
	return (doubles)((longs)x & INT64_MAX);
}

KERNEL void add_difference(struct totals *totals, struct terms plus, struct terms minus)
{
	totals->low += plus.low - minus.low;
	totals->long_low += (plus.long_low[0] - minus.long_low[0]) + (plus.long_low[1] - minus.long_low[1]);
	totals->rounded += plus.rounded - minus.rounded;
	totals->rounded_size += kernel_abs(plus.rounded) + kernel_abs(minus.rounded);
	totals->precise += (plus.precise[0] - minus.precise[0]) + (plus.precise[1] - minus.precise[1]);
	totals->precise_size += (size_of(plus.precise[0]) + size_of(minus.precise[0])) +
				(size_of(plus.precise[1]) + size_of(minus.precise[1]));
}

KERNEL void add_tile(struct tile at, struct totals *totals)
{
	struct terms terms[TILE][2];
	words word[TILE][2];

	multiply_word(at, 0, word);
	UNROLLED
	for (int s = 0; s < TILE; s++) {
		terms[s][0] = terms_of(word[s][0]);
		terms[s][1] = terms_of(word[s][1]);
	}
	for (int w = 1; 2 * w < at.plan->groups; w++) {
		multiply_word(at, w, word);
		UNROLLED
		for (int s = 0; s < TILE; s++) {
			terms[s][0] = terms_times(terms[s][0], terms_of(word[s][0]));
			terms[s][1] = terms_times(terms[s][1], terms_of(word[s][1]));
		}
	}
	UNROLLED
	for (int s = 0; s < TILE; s++)
		add_difference(totals, terms[s][s % 2], terms[s][1 - s % 2]);
}

KERNEL struct block_sum sum_in(const struct block *block, const struct block_plan *plan, enum precision precision)
{
	struct block_sum sum = { 0 };

	for (int lane = 0; lane < BLOCK_LANES; lane += SHORTS) {
		struct totals totals = { 0 };

		for (int step = 0; step < BLOCK_STEPS; step += TILE)
			add_tile((struct tile){ block, plan, lane, step }, &totals);
#pragma GCC unroll 8
		for (int i = 0; i < LANES / 2; i++) {
			int j = i + LANES / 2;
			bool single = precision == FLOAT_AND_32_BITS;

			sum.low_bits +=
				precision == DOUBLE_AND_64_BITS ? totals.long_low[i] : totals.low[i] + totals.low[j];
			sum.estimate += single ? totals.rounded[i] + totals.rounded[j] : totals.precise[i];
			sum.magnitude +=
				single ? totals.rounded_size[i] + totals.rounded_size[j] : totals.precise_size[i];
		}
	}
	return sum;
}

static struct block_sum sum_block(const struct block *block, const struct block_plan *plan, enum precision precision)
{
	if (precision == FLOAT_AND_32_BITS)
		return sum_in(block, plan, FLOAT_AND_32_BITS);
	if (precision == DOUBLE_AND_32_BITS)
		return sum_in(block, plan, DOUBLE_AND_32_BITS);
	return sum_in(block, plan, DOUBLE_AND_64_BITS);
}

const struct block_kernel ISA_NAME(block_kernel) = { flip, sum_block };
