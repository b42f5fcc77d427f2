/* A symmetric matrix summed from elements, and its Cholesky factor: CHOLMOD, ordered and analysed once. */
#pragma once
#include "base/error.h"
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct sparse;

/* equations holds `width` numbers for each element; they may repeat, and -1 is left out. */
struct sparse *sparse_create(size_t size, const int32_t *equations, size_t element_count, int width, struct error *e);
void sparse_free(struct sparse *);

/* Replace the matrix by the sum, in order, of the elements' packed matrices. */
void sparse_assemble(struct sparse *, const double *element_matrices);
double *sparse_diagonal(struct sparse *, size_t equation);

/* The stored entries, for checkpoints. */
double *sparse_values(struct sparse *, size_t *count);

/* Returns 1, 0 if the matrix is not positive definite, or -1. */
int sparse_factor(struct sparse *, struct error *e);

/* x may be b. */
void sparse_solve(struct sparse *, const double *b, double *x);

/* Of a factored matrix: whether it is singular but for rounding. */
bool sparse_nearly_singular(struct sparse *);

struct sparse_cost {
	double factor_flops, factor_entries;
};
struct sparse_cost sparse_cost(const struct sparse *);
