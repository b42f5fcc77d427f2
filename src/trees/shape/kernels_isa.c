#define KERNEL_FLOAT
#define KERNEL_VECTORS
#include "math/kernel.h"
#include "shape/kernels.h"

typedef int32_t counts __attribute__((vector_size(VECTOR_BYTES)));

static uint64_t sum_words(const uint64_t *heads, size_t count, uint64_t rest)
{
	uint64_t sum = 0;

#pragma omp simd reduction(+ : sum)
	for (size_t i = 0; i < count; i++)
		sum += heads[i] | rest;
	return sum;
}

/* A true comparison is -1.  With AVX-512 it is a mask instead, which gcc would spend a step to spread. */
#ifdef __AVX512F__
#include <immintrin.h>

KERNEL counts tally(counts found, real values, float limit)
{
	__mmask16 below = _mm512_cmplt_ps_mask(values, SPLAT(limit));

	return (counts)_mm512_mask_add_epi32((__m512i)found, below, (__m512i)found, _mm512_set1_epi32(1));
}

KERNEL uint32_t total(counts found)
{
	return _mm512_reduce_add_epi32((__m512i)found);
}
#else
KERNEL counts tally(counts found, real values, float limit)
{
	return found - (values < limit);
}

KERNEL uint32_t total(counts found)
{
	uint32_t count = 0;

#pragma GCC unroll 8
	for (int i = 0; i < LANES; i++)
		count += found[i];
	return count;
}
#endif

/* Whole vectors are counted, starting from minus what they hold outside the slice. */
static uint32_t count_below(const float *values, uint32_t first, uint32_t end, float limit)
{
	const real *at = (const real *)values + first / LANES, *last = (const real *)values + (end - 1) / LANES;
	counts lane, found[4] = { 0 };

	for (int i = 0; i < LANES; i++)
		lane[i] = i;
	found[0] = (*at < limit) & (lane < (int32_t)(first % LANES));
	found[1] = (*last < limit) & (lane > (int32_t)((end - 1) % LANES));
	for (; at + 3 <= last; at += 4) {
#pragma GCC unroll 4
		for (int i = 0; i < 4; i++)
			found[i] = tally(found[i], at[i], limit);
	}
	for (; at <= last; at++)
		found[0] = tally(found[0], *at, limit);
	return total(found[0] + found[1] + found[2] + found[3]);
}

static uint32_t count_below_wide(const double *values, uint32_t first, uint32_t end, double limit)
{
	double count = 0;

#pragma omp simd reduction(+ : count)
	for (size_t i = first; i < end; i++)
		count += values[i] < limit ? 1.0 : 0.0;
	return count;
}

const struct slice_kernels ISA_NAME(slice_kernels) = { sum_words, count_below, count_below_wide };
