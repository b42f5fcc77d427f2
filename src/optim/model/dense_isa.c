#include "model/dense.h"

#include <math.h>

/* A block is what stays in registers across the rows. */
enum { BLOCK = 4 * DENSE_LANES };

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 32")

static double dot(const double *a, const double *b, size_t n)
{
	double lanes[DENSE_LANES] = { 0 }, sum = 0;
	size_t i = 0;

	for (; i + DENSE_LANES <= n; i += DENSE_LANES) {
		UNROLLED
		for (size_t l = 0; l < DENSE_LANES; l++)
			lanes[l] += a[i + l] * b[i + l];
	}
	for (; i < n; i++)
		sum += a[i] * b[i];
	for (size_t l = 0; l < DENSE_LANES; l++)
		sum += lanes[l];
	return sum;
}

static void add_scaled(double *sum, const double *v, double factor, size_t n)
{
#pragma omp simd
	for (size_t i = 0; i < n; i++)
		sum[i] += factor * v[i];
}

INLINE void add_rows_block(double *restrict sum, size_t width, const double *rows, const double *factors, size_t count,
			   size_t stride, double sign)
{
	double block[BLOCK] = { 0 };

	for (size_t k = 0; k < count; k++) {
		UNROLLED
		for (size_t l = 0; l < width; l++)
			block[l] += factors[k * stride] * rows[k * stride + l];
	}
	UNROLLED
	for (size_t l = 0; l < width; l++)
		sum[l] += sign * block[l];
}

static void add_rows(double *sum, size_t n, const double *rows, const double *factors, size_t count, size_t stride,
		     double sign)
{
	size_t i = 0;

	for (; i + BLOCK <= n; i += BLOCK)
		add_rows_block(sum + i, BLOCK, rows + i, factors, count, stride, sign);
	for (; i < n; i += DENSE_LANES)
		add_rows_block(sum + i, DENSE_LANES, rows + i, factors, count, stride, sign);
}

INLINE void cubic_block(double *restrict out, size_t width, const double *centres, size_t stride, const double *x,
			size_t axes, double bend)
{
	double squares[BLOCK] = { 0 };

	for (size_t a = 0; a < axes; a++) {
		UNROLLED
		for (size_t l = 0; l < width; l++)
			squares[l] += (centres[a * stride + l] - x[a]) * (centres[a * stride + l] - x[a]);
	}
	UNROLLED
	for (size_t l = 0; l < width; l++)
		out[l] = squares[l] * (sqrt(squares[l]) - bend);
}

static void cubic(double *out, size_t n, const double *centres, size_t stride, const double *x, size_t axes,
		  double bend)
{
	size_t i = 0;

	for (; i + BLOCK <= n; i += BLOCK)
		cubic_block(out + i, BLOCK, centres + i, stride, x, axes, bend);
	for (; i < n; i += DENSE_LANES)
		cubic_block(out + i, DENSE_LANES, centres + i, stride, x, axes, bend);
}

const struct dense_kernels ISA_NAME(dense_kernels) = { dot, add_scaled, add_rows, cubic };
