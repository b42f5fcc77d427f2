/* Strips across the lanes of a vector.  In a CUDA thread, which has a model to itself, a vector is one number. */
#pragma once
#define KERNEL_FLOAT
#include "math/kernel.h"

#ifndef KERNEL_VECTORS
#define LANES 1
#endif

/* Sums are taken in this many parts whatever the width of a vector, so that all machines round alike. */
enum { SUM_PARTS = 16 };

KERNEL real lanes_load(const float *from)
{
	real x;

	memcpy(&x, from, sizeof x);
	return x;
}

KERNEL void lanes_store(float *to, real x)
{
	memcpy(to, &x, sizeof x);
}

/* Zero all but the first count lanes. */
KERNEL real lanes_first(real x, int count)
{
	const float lane[SUM_PARTS] = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 };

	return SELECT(lanes_load(lane) < (float)count, x, SPLAT(0.0f));
}

KERNEL float sum_parts(const float part[SUM_PARTS])
{
	float quarter[4];

	for (int i = 0; i < 4; i++)
		quarter[i] = (part[i] + part[i + 8]) + (part[i + 4] + part[i + 12]);
	return (quarter[0] + quarter[2]) + (quarter[1] + quarter[3]);
}

/* For a large kernel function with several callers. */
#ifdef __CUDACC__
#define KERNEL_APART static __host__ __device__ __noinline__
#else
#define KERNEL_APART static __attribute__((noinline))
#endif
