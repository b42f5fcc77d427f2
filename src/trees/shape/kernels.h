/* The inner loops over a slice of the catalog: one step for each tree of a run. */
#pragma once
#include "par/isa.h"
#include <stddef.h>
#include <stdint.h>

enum { SLICE_PADDING = 16 };

struct slice_kernels {
	/* Of each head's word joined to the rest's. */
	uint64_t (*sum_words)(const uint64_t *heads, size_t count, uint64_t rest);

	/* Among values[first .. end).  The array is aligned, and padded to a multiple of SLICE_PADDING. */
	uint32_t (*count_below)(const float *values, uint32_t first, uint32_t end, float limit);

	uint32_t (*count_below_wide)(const double *values, uint32_t first, uint32_t end, double limit);
};

ISA_DECLARE(struct slice_kernels, slice_kernels);
