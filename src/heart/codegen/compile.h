/* From a generated header to a loadable module, with the compilers that CC and NVCC name. */
#pragma once
#include "base/buffer.h"
#include "par/isa.h"
#include <stdbool.h>
#include <stdint.h>

struct target {
	bool mixed;
	bool every_isa; /* or just the one that this process uses */
	bool gpu;
};

/* The module appears at the path whole, or not at all.  It exports cell_model, and cell_kernel_v1 and the like. */
int compile_module(const struct buffer *header, const struct target *, const char *path, struct error *);

/* Changes when the target or its compilers do. */
uint64_t target_hash(uint64_t seed, const struct target *);
