/* The inner loop of (min, +) products. */
#pragma once
#include "par/isa.h"
#include <stddef.h>

enum { BLOCK = 64 };

struct minplus_kernels {
	/* For each l below BLOCK: out[l] = the least, over i below count, of a[i] + b[i * stride + l]. */
	void (*block)(double *out, const double *a, const double *b, ptrdiff_t stride, int count);
};

ISA_DECLARE(struct minplus_kernels, minplus_kernels);
