/* What the text of a generated cell kernel is written in.  `real` is a vector of cells on a CPU, and one cell in CUDA.
 */
#pragma once
#ifndef __cplusplus
#define KERNEL_VECTORS
#endif
#include "cell/module.h"
#include "math/kernel.h"

#ifdef __CUDACC__
#define OUT_OF_LINE static __device__ __noinline__
#define CELL_KERNEL static __device__ __forceinline__
#else
#define OUT_OF_LINE static __attribute__((noinline, unused))
#define CELL_KERNEL KERNEL
#endif

/* For long functions that run rarely: optimising them would take longer than it ever saves. */
#ifdef __clang__
#define RARELY_RUN static __attribute__((optnone, unused))
#else
#define RARELY_RUN static __attribute__((optimize("O0"), unused))
#endif

#ifdef KERNEL_VECTORS
typedef __typeof__((real){ 0 } < 0) truth;
#define LANE(x, lane) (x)[lane]
#else
typedef bool truth;
#define LANES 1
#define LANE(x, lane) (x)
#endif

#define N(literal) SPLAT((scalar)(literal))
#define SLOT(slot) y[(slot) * (CELL_BLOCK / LANES)]
#define EXP_CEILING N(BY_PRECISION(CELL_EXP_CEILING_FLOAT, CELL_EXP_CEILING_DOUBLE))

CELL_KERNEL real cell_exp(real x)
{
	return exp_in_range(at_most(at_least(x, N(EXP_LOWEST)), EXP_CEILING));
}

CELL_KERNEL real cell_exprel(real x)
{
	return kernel_exprel(at_most(x, EXP_CEILING));
}

CELL_KERNEL real cell_log(real x)
{
	return SELECT(x >= N(0), log_in_range(x), N(NAN));
}

/* For the functions of V, which run only to fill a table or where V has left it. */
#define OUT_OF_LINE_FORM(name)               \
	OUT_OF_LINE real rare_##name(real x) \
	{                                    \
		return cell_##name(x);       \
	}
OUT_OF_LINE_FORM(exp)
OUT_OF_LINE_FORM(exprel)
OUT_OF_LINE_FORM(log)

#define FROM_LIBM(name)                                         \
	OUT_OF_LINE real cell_##name(real x)                    \
	{                                                       \
		for (int lane = 0; lane < LANES; lane++)        \
			LANE(x, lane) = R(name)(LANE(x, lane)); \
		return x;                                       \
	}
FROM_LIBM(floor)
FROM_LIBM(sin)
FROM_LIBM(cos)
FROM_LIBM(tan)
FROM_LIBM(asin)
FROM_LIBM(acos)
FROM_LIBM(atan)

static inline double exprel(double x)
{
	return x == 0 ? 1 : expm1(x) / x;
}

static inline double changed(struct cell_change change, double own_value)
{
	return (isnan(change.value) ? own_value : change.value) * change.factor;
}

/* A slow state is a pair of floats: what the sum loses in rounding is kept, and joins the next change (Kahan 1965). */
CELL_KERNEL real advance_slowly(real old, real change, real *y, int residue_slot)
{
#ifdef KERNEL_FLOAT
	real owed = change + SLOT(residue_slot), sum = old + owed;

	SLOT(residue_slot) = owed - (sum - old);
	return sum;
#else
	(void)y, (void)residue_slot;
	return old + change;
#endif
}

/* Subnormal numbers are slow on many CPUs, and mean nothing here; nvcc is told so by -ftz.  Returns the old mode. */
KERNEL unsigned flush_subnormals(void)
{
#if defined(__x86_64__) && !defined(__CUDACC__)
	unsigned mode = __builtin_ia32_stmxcsr();

	__builtin_ia32_ldmxcsr(mode | 0x8040);
	return mode;
#else
	return 0;
#endif
}

KERNEL void restore_subnormals(unsigned mode)
{
#if defined(__x86_64__) && !defined(__CUDACC__)
	__builtin_ia32_ldmxcsr(mode);
#else
	(void)mode;
#endif
}

/* A row holds its columns' values at its low end, and then their slopes; each half fills whole cache lines. */
#define PADDED(columns) (((columns) + BY_PRECISION(15, 7)) / BY_PRECISION(16, 8) * BY_PRECISION(16, 8))
#define TABLE_SIZE(columns) ((size_t)CELL_TABLE_ROWS * 2 * PADDED(columns))

typedef void column_function(real v, const real *k, real *columns);
