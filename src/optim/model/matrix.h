/* Small dense matrices, stored by rows that are padded with zeros to whole vectors. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

struct matrix {
	size_t rows, columns, stride;
	double *at;
};

/* Give it this shape and fill it with zeros.  A matrix starts as { 0 }. */
void matrix_reset(struct matrix *, size_t rows, size_t columns);
void matrix_identity(struct matrix *, size_t n);
void matrix_copy(struct matrix *to, const struct matrix *from);
void matrix_free(struct matrix *);

static inline double *matrix_row(const struct matrix *m, size_t row)
{
	return m->at + row * m->stride;
}

double dot(const double *a, const double *b, size_t n);
void add_scaled(double *sum, const double *v, double factor, size_t n);

void matrix_scale(struct matrix *, double factor);
/* Add weight x v v' to the upper triangle. */
void matrix_add_outer(struct matrix *, const double *v, double weight);

/* The upper triangle of A'A. */
void matrix_gram(struct matrix *gram, const struct matrix *a);

/* Replace the upper triangle of A by U, with A = U'U.  False, with A spoilt, unless A is positive definite. */
bool cholesky_factor(struct matrix *);
/* In place: v = U' v, v = inverse(U') v, and v = inverse(A) v. */
void cholesky_colour(const struct matrix *u, double *v);
void cholesky_whiten(const struct matrix *u, double *v);
void cholesky_solve(const struct matrix *u, double *v);
