#include "model/matrix.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/alloc.h"
#include "model/dense.h"

void matrix_reset(struct matrix *m, size_t rows, size_t columns)
{
	size_t stride = (columns + DENSE_LANES - 1) / DENSE_LANES * DENSE_LANES;

	free(m->at);
	*m = (struct matrix){ rows, columns, stride, alloc_aligned(rows * stride, sizeof *m->at) };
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

/* Tile by tile, so that the rows being added stay in the first-level cache. */
void matrix_gram(struct matrix *gram, const struct matrix *a)
{
	enum { TILE_ROWS = 96, TILE_COLUMNS = 4 * DENSE_LANES };
	const struct dense_kernels *kernels = dense_kernels();

	matrix_reset(gram, a->columns, a->columns);
	for (size_t top = 0; top < a->rows; top += TILE_ROWS)
		for (size_t left = 0; left < a->stride; left += TILE_COLUMNS) {
			size_t height = MIN(TILE_ROWS, a->rows - top), width = MIN(TILE_COLUMNS, a->stride - left);
			const double *rows = matrix_row(a, top);

			for (size_t i = 0; i < MIN(left + width, a->columns); i++)
				kernels->add_rows(matrix_row(gram, i) + left, width, rows + left, rows + i, height,
						  a->stride, 1);
		}
}

bool cholesky_factor(struct matrix *m)
{
	for (size_t i = 0; i < m->rows; i++) {
		double *row = matrix_row(m, i);
		size_t first = i / DENSE_LANES * DENSE_LANES;

		dense_kernels()->add_rows(row + first, m->stride - first, m->at + first, m->at + i, i, m->stride, -1);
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
