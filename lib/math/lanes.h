/*
 * The part of math/kernel.h that makes `real` the widest vector of this instruction set, for long generated kernels
 * that a vectoriser would give up on.  Arithmetic and comparisons are those of GNU C vectors.
 *
 * gcc is given its x86 builtins by name: <immintrin.h> takes longer to parse than a small kernel takes to compile.
 */
#pragma once

#if defined(__AVX512F__)
#define VECTOR_BYTES 64
#elif defined(__AVX2__)
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif
#define LANES (VECTOR_BYTES / BY_PRECISION(4, 8))

typedef scalar real __attribute__((vector_size(VECTOR_BYTES)));
typedef scalar_bits real_bits __attribute__((vector_size(VECTOR_BYTES)));

#define SPLAT(x) ((x) - (real){ 0 })
#define SELECT(condition, a, b) lanes_select((real_bits)(condition), a, b)
#define MAD(a, b, c) lanes_mad(a, b, c)

/* The few x86 instructions that C has no operator for. */
#if defined(__x86_64__) && defined(__clang__)
#include <immintrin.h>
#define X86_JOIN(prefix, operation) BY_PRECISION(prefix##_##operation##_ps, prefix##_##operation##_pd)
#if VECTOR_BYTES == 64
#define X86(operation, ...) X86_JOIN(_mm512, operation)(__VA_ARGS__)
#define X86_DIFFER(a, b) BY_PRECISION(_mm512_cmpneq_ps_mask, _mm512_cmpneq_pd_mask)(a, b)
#elif VECTOR_BYTES == 32
#define X86(operation, ...) X86_JOIN(_mm256, operation)(__VA_ARGS__)
#define X86_DIFFER(a, b) X86(movemask, (real)(a != b))
#else
#define X86(operation, ...) X86_JOIN(_mm, operation)(__VA_ARGS__)
#define X86_DIFFER(a, b) X86(movemask, (real)(a != b))
#endif
#define X86_MAD(a, b, c) X86(fmadd, a, b, c)
#elif defined(__x86_64__)
#define X86_JOIN(operation, width) \
	BY_PRECISION(__builtin_ia32_##operation##ps##width, __builtin_ia32_##operation##pd##width)
#if VECTOR_BYTES == 64
#define X86(operation, ...) X86_JOIN(operation, 512_mask)(__VA_ARGS__, (real){ 0 }, -1, 4)
#define X86_DIFFER(a, b) X86_JOIN(cmp, 512_mask)(a, b, 4, -1, 4)
#define X86_MAD(a, b, c) X86_JOIN(vfmadd, 512_mask)(a, b, c, -1, 4)
#else
#if VECTOR_BYTES == 32
#define X86(operation, ...) X86_JOIN(operation, 256)(__VA_ARGS__)
#else
#define X86(operation, ...) X86_JOIN(operation, )(__VA_ARGS__)
#endif
#define X86_DIFFER(a, b) X86(movmsk, (real)(a != b))
#define X86_MAD(a, b, c) X86(vfmadd, a, b, c)
#endif
#endif

KERNEL real lanes_select(real_bits mask, real a, real b)
{
#if VECTOR_BYTES == 32
	return X86(blendv, b, a, (real)mask);
#else
	return (real)(((real_bits)a & mask) | ((real_bits)b & ~mask));
#endif
}

KERNEL real lanes_mad(real a, real b, real c)
{
#if !defined(KERNEL_FUSED)
	return a * b + c;
#elif defined(X86_MAD)
	return X86_MAD(a, b, c);
#else
	for (int lane = 0; lane < LANES; lane++)
		c[lane] = R(fma)(a[lane], b[lane], c[lane]);
	return c;
#endif
}

/* Both keep a NaN in x. */
KERNEL real at_least(real x, real low)
{
#ifdef X86
	return X86(max, low, x);
#else
	return SELECT(low > x, low, x);
#endif
}

KERNEL real at_most(real x, real high)
{
#ifdef X86
	return X86(min, high, x);
#else
	return SELECT(high < x, high, x);
#endif
}

KERNEL real kernel_sqrt(real x)
{
#ifdef X86
	return X86(sqrt, x);
#else
	for (int lane = 0; lane < LANES; lane++)
		x[lane] = R(sqrt)(x[lane]);
	return x;
#endif
}

/* In any lane; NaN differs from everything. */
KERNEL int lanes_differ(real a, real b)
{
#ifdef X86
	return X86_DIFFER(a, b);
#else
	int differ = 0;

	for (int lane = 0; lane < LANES; lane++)
		differ |= a[lane] != b[lane];
	return differ;
#endif
}
