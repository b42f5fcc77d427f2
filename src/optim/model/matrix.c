#include "model/matrix.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "model/dense.h"

void matrix_reset(struct matrix *m, size_t rows, size_t columns)
{
	size_t stride = (columns + DENSE_LANES - 1) / DENSE_LANES * DENSE_LANES;

	free(m->at);
	*m = (struct matrix){ rows, columns, stride, alloc(rows * stride, sizeof *m->at) };
}

void matrix_identity(struct matrix *m, size_t n)
{
	matrix_reset(m, n, n);
	for (size_t i = 0; i < n; i++)
		matrix_row(m, i)[i] = 1;
}

void matrix_copy(struct matrix *to, const struct matrix *from)
{
	matrix_reset(to, from->rows, from->columns);
	memcpy(to->at, from->at, from->rows * from->stride * sizeof *to->at);
}

void matrix_free(struct matrix *m)
{
	free(m->at);
	*m = (struct matrix){ 0 };
}

double dot(const double *a, const double *b, size_t n)
{
	return dense_kernels()->dot(a, b, n);
}

void add_scaled(double *sum, const double *v, double factor, size_t n)
{
	dense_kernels()->add_scaled(sum, v, factor, n);
}

void matrix_scale(struct matrix *m, double factor)
{
	for (size_t i = 0; i < m->rows * m->stride; i++)
		m->at[i] *= factor;
}

void matrix_add_outer(struct matrix *m, const double *v, double weight)
{
	const struct dense_kernels *kernels = dense_kernels();

	for (size_t i = 0; i < m->rows; i++)
		kernels->add_scaled(matrix_row(m, i) + i, v + i, weight * v[i], m->columns - i);
}

/* Add sign x a[k][i] x (row k of a), for k below `rows`, to `sum`, from the vector that holds column i on. */
static void add_products(double *sum, const struct matrix *a, size_t rows, size_t i, double sign)
{
	size_t first = i / DENSE_LANES * DENSE_LANES;

	dense_kernels()->add_rows(sum + first, a->stride - first, a->at + first, a->at + i, rows, a->stride, sign);
}

void matrix_gram(struct matrix *gram, const struct matrix *a)
{
	matrix_reset(gram, a->columns, a->columns);
	for (size_t i = 0; i < a->columns; i++)
		add_products(matrix_row(gram, i), a, a->rows, i, 1);
}

bool cholesky_factor(struct matrix *m)
{
	for (size_t i = 0; i < m->rows; i++) {
		double *row = matrix_row(m, i);

		add_products(row, m, i, i, -1);
		if (!(row[i] > 0 && isfinite(row[i])))
			return false;
		double scale = 1 / sqrt(row[i]);

		memset(row, 0, i * sizeof *row);
		for (size_t j = i; j < m->columns; j++)
			row[j] *= scale;
	}
	return true;
}

void cholesky_colour(const struct matrix *u, double *v)
{
	const struct dense_kernels *kernels = dense_kernels();

	for (size_t i = u->rows; i-- > 0;) {
		const double *row = matrix_row(u, i);

		kernels->add_scaled(v + i + 1, row + i + 1, v[i], u->rows - i - 1);
		v[i] *= row[i];
	}
}

void cholesky_whiten(const struct matrix *u, double *v)
{
	const struct dense_kernels *kernels = dense_kernels();

	for (size_t i = 0; i < u->rows; i++) {
		const double *row = matrix_row(u, i);

		v[i] /= row[i];
		kernels->add_scaled(v + i + 1, row + i + 1, -v[i], u->rows - i - 1);
	}
}

void cholesky_solve(const struct matrix *u, double *v)
{
	cholesky_whiten(u, v);
	for (size_t i = u->rows; i-- > 0;) {
		const double *row = matrix_row(u, i);

		v[i] = (v[i] - dot(row + i + 1, v + i + 1, u->rows - i - 1)) / row[i];
	}
}
