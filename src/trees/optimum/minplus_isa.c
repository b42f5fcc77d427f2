#define KERNEL_VECTORS
#include "math/kernel.h"
#include "optimum/minplus.h"

enum { HELD = 8 }; /* vectors of minima, in registers */

static void block(double *out, const double *a, const double *b, ptrdiff_t stride, int count)
{
	for (int from = 0; from < BLOCK; from += HELD * LANES) {
		real least[HELD];

#pragma GCC unroll 8
		for (int k = 0; k < HELD; k++)
			least[k] = SPLAT((double)INFINITY);
		for (int i = 0; i < count; i++) {
#pragma GCC unroll 8
			for (int k = 0; k < HELD; k++) {
				real some;

				memcpy(&some, b + i * stride + from + k * LANES, sizeof some);
				least[k] = at_most(least[k], some + a[i]);
			}
		}
		memcpy(out + from, least, sizeof least);
	}
}

const struct minplus_kernels ISA_NAME(minplus_kernels) = { block };
