/*
 * The prelude of every kernel: one source for CPU vectors and CUDA, in the common subset of C and C++.
 *
 * A file picks its precision before it includes this one: KERNEL_FLOAT for float, else double.  `real` is then one
 * number, for `omp simd` loops and CUDA threads, or with KERNEL_VECTORS a whole vector of them (math/lanes.h).
 * Every operation rounds as IEEE 754 says, so all machines with a fused multiply-add give the same bits.
 */
#pragma once
#include <math.h>
#include <stdint.h>
#include <string.h>

#ifdef __CUDACC__
#define KERNEL static __host__ __device__ __forceinline__
#else
#define KERNEL static inline __attribute__((always_inline, unused))
#endif

#if defined(__FMA__) || defined(__aarch64__) || defined(__CUDACC__)
#define KERNEL_FUSED 1
#endif

#ifdef KERNEL_FLOAT
typedef float scalar;
typedef uint32_t scalar_bits;
#define R(literal) literal##f /* also names libm's function: R(sqrt) */
#define BY_PRECISION(single, twice) single
#else
typedef double scalar;
typedef uint64_t scalar_bits;
#define R(literal) literal
#define BY_PRECISION(single, twice) twice
#endif

#ifdef KERNEL_VECTORS
#include "math/lanes.h"
#else
typedef scalar real;
typedef scalar_bits real_bits;

#define SPLAT(x) ((real)(x))
#define SELECT(condition, a, b) ((condition) ? (a) : (b))
#ifdef KERNEL_FUSED
#define MAD(a, b, c) R(fma)(a, b, c)
#else
#define MAD(a, b, c) ((a) * (b) + (c))
#endif

/* Both keep a NaN in x. */
KERNEL real at_least(real x, real low)
{
	return low > x ? low : x;
}

KERNEL real at_most(real x, real high)
{
	return high < x ? high : x;
}

KERNEL real kernel_sqrt(real x)
{
	return R(sqrt)(x);
}
#endif

#define MANTISSA_BITS BY_PRECISION(23, 52)
#define EXPONENT_BIAS BY_PRECISION(127, 1023)
#define ROUNDER BY_PRECISION(0x1.8p23f, 0x1.8p52) /* adding it leaves the nearest integer in the low bits */
#define LN2_HIGH BY_PRECISION(0x1.62e4p-1f, 0x1.62e42feep-1)
#define LN2_LOW BY_PRECISION(0x1.7f7d1cp-20f, 0x1.a39ef35793c76p-33)
#define EXP_LOWEST BY_PRECISION(-88.0f, -709.0) /* gives the exponent field of zero */
#define EXP_HIGHEST BY_PRECISION(89.0f, 710.0)  /* gives that of infinity */

KERNEL real_bits bits_of(real x)
{
	real_bits bits;

	memcpy(&bits, &x, sizeof bits);
	return bits;
}

KERNEL real real_of(real_bits bits)
{
	real x;

	memcpy(&x, &bits, sizeof x);
	return x;
}

KERNEL real kernel_abs(real x)
{
	return real_of(bits_of(x) & (~(scalar_bits)0 >> 1));
}

#define HORNER(sum, x, coefficient) MAD(sum, x, SPLAT((scalar)(coefficient)))

/* (exp(r) - 1) / r by its Taylor series, to full precision for |r| <= ln(2) / 2. */
KERNEL real exprel_near_zero(real r)
{
#ifdef KERNEL_FLOAT
	real sum = SPLAT((scalar)(1.0 / 5040));
#else
	real sum = SPLAT(1.0 / 6227020800);

	sum = HORNER(sum, r, 1.0 / 479001600);
	sum = HORNER(sum, r, 1.0 / 39916800);
	sum = HORNER(sum, r, 1.0 / 3628800);
	sum = HORNER(sum, r, 1.0 / 362880);
	sum = HORNER(sum, r, 1.0 / 40320);
	sum = HORNER(sum, r, 1.0 / 5040);
#endif
	sum = HORNER(sum, r, 1.0 / 720);
	sum = HORNER(sum, r, 1.0 / 120);
	sum = HORNER(sum, r, 1.0 / 24);
	sum = HORNER(sum, r, 1.0 / 6);
	sum = HORNER(sum, r, 1.0 / 2);
	return HORNER(sum, r, 1);
}

/* Split x, between EXP_LOWEST and EXP_HIGHEST, as k ln(2) + r: returns r, and 2^k in *power. */
KERNEL real exp_reduce(real x, real *power)
{
	real shifted = MAD(x, SPLAT(R(1.4426950408889634)), SPLAT(ROUNDER + EXPONENT_BIAS));
	real k = shifted - (ROUNDER + EXPONENT_BIAS);

	*power = real_of(bits_of(shifted) << MANTISSA_BITS);
	return MAD(k, SPLAT(-LN2_LOW), MAD(k, SPLAT(-LN2_HIGH), x));
}

/* exp(x) for x known to lie between EXP_LOWEST and EXP_HIGHEST. */
KERNEL real exp_in_range(real x)
{
	real power;
	real r = exp_reduce(x, &power);

	return HORNER(exprel_near_zero(r), r, 1) * power;
}

/* Within 1 ulp.  0 below -708.7 and infinite above 709.4 (float: -87.6 and 88.3); NaN passes through. */
KERNEL real kernel_exp(real x)
{
	return exp_in_range(at_most(at_least(x, SPLAT(EXP_LOWEST)), SPLAT(EXP_HIGHEST)));
}

/* (exp(x) - 1) / x, which is 1 at 0 and loses no digits near it.  x must be below EXP_HIGHEST - 1. */
KERNEL real kernel_exprel(real x)
{
	real power;
	real r = exp_reduce(at_least(x, SPLAT(EXP_LOWEST)), &power);
	real series = exprel_near_zero(r);

	return SELECT(power == R(1.0), series, MAD(series * r, power, power - R(1.0)) / x);
}

/* log(x) for a positive, finite, normal x. */
KERNEL real log_in_range(real x)
{
	const real_bits root_half = bits_of(SPLAT(R(0.70710678118654752)));
	real_bits shifted = bits_of(x) + (bits_of(SPLAT(R(1.0))) - root_half);
	real k = real_of(bits_of(SPLAT(ROUNDER)) + (shifted >> MANTISSA_BITS)) - (ROUNDER + EXPONENT_BIAS);
	real f = real_of((shifted & (((scalar_bits)1 << MANTISSA_BITS) - 1)) + root_half) - R(1.0);
	real s = f / (f + R(2.0));
	real z = s * s;
#ifdef KERNEL_FLOAT
	real sum = SPLAT((scalar)(2.0 / 9));
#else
	real sum = SPLAT(2.0 / 21);

	sum = HORNER(sum, z, 2.0 / 19);
	sum = HORNER(sum, z, 2.0 / 17);
	sum = HORNER(sum, z, 2.0 / 15);
	sum = HORNER(sum, z, 2.0 / 13);
	sum = HORNER(sum, z, 2.0 / 11);
	sum = HORNER(sum, z, 2.0 / 9);
#endif
	sum = HORNER(sum, z, 2.0 / 7);
	sum = HORNER(sum, z, 2.0 / 5);
	sum = HORNER(sum, z, 2.0 / 3);
	return MAD(k, SPLAT(LN2_HIGH), MAD(k, SPLAT(LN2_LOW), MAD(s, MAD(sum, z, -f), f)));
}

/* Within 1.2 ulp.  A subnormal x counts as the smallest normal number, or a little less. */
KERNEL real kernel_log(real x)
{
	real of_infinity = SELECT(x < (scalar)INFINITY, log_in_range(x), x);
	real of_zero = SELECT(x == R(0.0), SPLAT(-(scalar)INFINITY), SPLAT((scalar)NAN));

	return SELECT(x > R(0.0), of_infinity, of_zero);
}

/* For x >= 0, except pow(0, 0).  The error grows with |y log(x)|: write small integer powers as products. */
KERNEL real kernel_pow(real x, real y)
{
	return kernel_exp(y * kernel_log(x));
}
