/*
 * The loops that the surrogates spend their time in, built for each instruction set.  They never fuse a
 * multiplication with an addition, and sum in a fixed order, so a run takes the same path on every CPU.
 */
#pragma once
#include "par/isa.h"
#include <stddef.h>

enum { DENSE_LANES = 8 };

struct dense_kernels {
	double (*dot)(const double *a, const double *b, size_t n);
	/* sum += factor x v */
	void (*add_scaled)(double *sum, const double *v, double factor, size_t n);
	/* sum += sign x factors[k stride] x rows[k stride ...], for k below count; n is a multiple of the lanes */
	void (*add_rows)(double *sum, size_t n, const double *rows, const double *factors, size_t count, size_t stride,
			 double sign);
	/* out = r^3 - bend r^2, for the distances r from x to n centres (a multiple of the lanes), stored by axis */
	void (*cubic)(double *out, size_t n, const double *centres, size_t stride, const double *x, size_t axes,
		      double bend);
};

ISA_DECLARE(struct dense_kernels, dense_kernels);

static inline const struct dense_kernels *dense_kernels(void)
{
	static const struct dense_kernels *chosen;

	return chosen ? chosen : (chosen = ISA_PICK(dense_kernels));
}
