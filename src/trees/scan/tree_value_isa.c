#define KERNEL_VECTORS
#include "math/kernel.h"
#include "scan/values.h"

typedef uint8_t bytes __attribute__((vector_size(VECTOR_BYTES), may_alias));

/* Increments in memory would wait for one another.  Adding rows of the identity matrix does not. */
static void count_degrees(const struct terms *terms, const int *parent, int order, uint8_t *degree)
{
	for (int from = 0; from < order; from += VECTOR_BYTES) {
		const uint8_t *rows = &terms->only[0][from];
		bytes sum = 1 - *(const bytes *)rows;

#pragma GCC unroll 4
		for (int v = 1; v < order; v++)
			sum += *(const bytes *)(rows + (unsigned)parent[v] * TABLED_ORDER_MAX);
		*(bytes *)&degree[from] = sum;
	}
}

static inline double term_above(const struct terms *terms, const uint8_t *degree, const int *parent, size_t v)
{
	const double *all = (const double *)terms->of;

	return all[degree[v] * (unsigned)COUNT_OF(terms->of[0]) + degree[parent[v]]];
}

static double value(const struct terms *terms, const struct tree *tree)
{
	_Alignas(bytes) uint8_t degree[TABLED_ORDER_MAX];
	const int *parent = tree->parent;
	double sums[4] = { 0 }; /* their chains of additions overlap */
	size_t order = tree->order, v = 1;

	count_degrees(terms, parent, order, degree);
	for (; v + 4 <= order; v += 4) {
#pragma GCC unroll 4
		for (int i = 0; i < 4; i++)
			sums[i] += term_above(terms, degree, parent, v + i);
	}
	for (; v < order; v++)
		sums[0] += term_above(terms, degree, parent, v);
	return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

const struct tree_kernels ISA_NAME(tree_kernels) = { value };
