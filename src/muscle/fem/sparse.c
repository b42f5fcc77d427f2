#include "have/cholmod.h"
#if HAVE_CHOLMOD
#include "base/alloc.h"
#include "fem/element.h"
#include "fem/sparse.h"
#include <cholmod.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

/* Present when the BLAS under CHOLMOD is OpenBLAS, whose threads would change the last bits. */
extern void openblas_set_num_threads(int) __attribute__((weak));

struct sparse {
	cholmod_common common;
	cholmod_sparse matrix; /* the lower triangle, by columns, each led by its diagonal */
	cholmod_factor *factor;
	cholmod_dense *solution, *work[2];
	double *sums; /* a bin for what is left out, then the matrix's entries */
	size_t element_entries;
	int32_t *slot;         /* which sum each element entry goes to */
	ARRAY(size_t) doubled; /* element entries off their diagonal that land on the matrix's, and so count twice */
};

/* The places in the elements' list of equations where each equation stands. */
struct uses {
	size_t *start, *place;
};

static struct uses find_uses(size_t size, const int32_t *equations, size_t count)
{
	struct uses uses = { NEW(size_t, size + 2), NEW(size_t, count) };

	for (size_t i = 0; i < count; i++)
		if (equations[i] >= 0)
			uses.start[equations[i] + 2]++;
	for (size_t i = 0; i < size; i++)
		uses.start[i + 2] += uses.start[i + 1];
	for (size_t i = 0; i < count; i++)
		if (equations[i] >= 0)
			uses.place[uses.start[equations[i] + 1]++] = i;
	return uses;
}

static int compare_rows(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

struct pattern {
	const int32_t *equations;
	int width;
	struct uses uses;
	ARRAY(int) rows;
	int *entry_of_row; /* in the latest column that has the row, plus 1 */
};

static void add_column(struct pattern *p, int column)
{
	size_t first = p->rows.count;

	for (size_t use = p->uses.start[column]; use < p->uses.start[column + 1]; use++) {
		const int32_t *row = p->equations + p->uses.place[use] / p->width * p->width;

		for (int k = 0; k < p->width; k++) {
			if (row[k] >= column && (size_t)p->entry_of_row[row[k]] <= first) {
				PUSH(&p->rows, row[k]);
				p->entry_of_row[row[k]] = p->rows.count;
			}
		}
	}
	qsort(p->rows.items + first, p->rows.count - first, sizeof(int), compare_rows);
	for (size_t entry = first; entry < p->rows.count; entry++)
		p->entry_of_row[p->rows.items[entry]] = entry + 1;
}

static void aim_at_column(struct sparse *s, const struct pattern *p, int column)
{
	for (size_t use = p->uses.start[column]; use < p->uses.start[column + 1]; use++) {
		size_t element = p->uses.place[use] / p->width;
		int i = p->uses.place[use] % p->width;

		for (int k = 0; k < p->width; k++) {
			int row = p->equations[element * p->width + k];
			size_t entry =
				element * packed_index(p->width, 0) + (i > k ? packed_index(i, k) : packed_index(k, i));

			if (row >= column)
				s->slot[entry] = p->entry_of_row[row];
			if (row == column && k < i)
				PUSH(&s->doubled, entry);
		}
	}
}

static void build_pattern(struct sparse *s, size_t size, const int32_t *equations, size_t element_count, int width)
{
	struct pattern p = {
		equations, width, find_uses(size, equations, element_count * width), { 0 }, NEW(int, size)
	};
	int *column_start = NEW(int, size + 1);

	s->slot = NEW(int32_t, s->element_entries);
	for (size_t column = 0; column < size; column++) {
		add_column(&p, column);
		aim_at_column(s, &p, column);
		column_start[column + 1] = p.rows.count;
	}
	s->sums = NEW(double, p.rows.count + 1);
	s->matrix = (cholmod_sparse){ .nrow = size,
				      .ncol = size,
				      .nzmax = p.rows.count,
				      .p = column_start,
				      .i = p.rows.items,
				      .x = s->sums + 1,
				      .stype = -1,
				      .itype = CHOLMOD_INT,
				      .xtype = CHOLMOD_REAL,
				      .dtype = CHOLMOD_DOUBLE,
				      .sorted = 1,
				      .packed = 1 };
	free(p.uses.start);
	free(p.uses.place);
	free(p.entry_of_row);
}

static int cholmod_failure(const struct sparse *s, struct error *e)
{
	return error_set(e, "cannot factor %zu equations: %s", s->matrix.nrow,
			 s->common.status == CHOLMOD_TOO_LARGE ? "the factor would have over 2^31 entries"
							       : "out of memory");
}

struct sparse *sparse_create(size_t size, const int32_t *equations, size_t element_count, int width, struct error *e)
{
	struct sparse *s = NEW(struct sparse, 1);

	if (openblas_set_num_threads)
		openblas_set_num_threads(1);
	s->element_entries = element_count * packed_index(width, 0);
	build_pattern(s, size, equations, element_count, width);
	cholmod_start(&s->common);
	s->common.print = 0;
	s->common.final_ll = true; /* LDL' would not notice an indefinite matrix */
	s->common.quick_return_if_not_posdef = true;
	s->common.nmethods = 2;
	s->common.method[0].ordering = CHOLMOD_AMD;
	s->common.method[1].ordering = CHOLMOD_METIS;
	s->factor = cholmod_analyze(&s->matrix, &s->common);
	if (s->factor ? memory_check(sizeof(double) * s->common.lnz, "the stiffness matrix's factor", e)
		      : cholmod_failure(s, e)) {
		sparse_free(s);
		return NULL;
	}
	return s;
}

void sparse_free(struct sparse *s)
{
	cholmod_free_factor(&s->factor, &s->common);
	cholmod_free_dense(&s->solution, &s->common);
	cholmod_free_dense(s->work, &s->common);
	cholmod_free_dense(s->work + 1, &s->common);
	cholmod_finish(&s->common);
	free(s->matrix.p);
	free(s->matrix.i);
	free(s->sums);
	free(s->slot);
	free(s->doubled.items);
	free(s);
}

void sparse_assemble(struct sparse *s, const double *element_matrices)
{
	memset(s->sums, 0, (s->matrix.nzmax + 1) * sizeof *s->sums);
	for (size_t i = 0; i < s->element_entries; i++)
		s->sums[s->slot[i]] += element_matrices[i];
	for (size_t i = 0; i < s->doubled.count; i++)
		s->sums[s->slot[s->doubled.items[i]]] += element_matrices[s->doubled.items[i]];
}

double *sparse_diagonal(struct sparse *s, size_t equation)
{
	return (double *)s->matrix.x + ((const int *)s->matrix.p)[equation];
}

double *sparse_values(struct sparse *s, size_t *count)
{
	*count = s->matrix.nzmax;
	return s->matrix.x;
}

int sparse_factor(struct sparse *s, struct error *e)
{
	int levels = omp_get_max_active_levels();

	omp_set_max_active_levels(0); /* CHOLMOD would start four threads, whatever the user's -j */
	cholmod_factorize(&s->matrix, s->factor, &s->common);
	omp_set_max_active_levels(levels);
	if (s->common.status < CHOLMOD_OK)
		return cholmod_failure(s, e);
	return s->common.status != CHOLMOD_NOT_POSDEF;
}

void sparse_solve(struct sparse *s, const double *b, double *x)
{
	size_t size = s->matrix.nrow;
	cholmod_dense right = { .nrow = size,
				.ncol = 1,
				.nzmax = size,
				.d = size,
				.x = (double *)b,
				.xtype = CHOLMOD_REAL,
				.dtype = CHOLMOD_DOUBLE };

	cholmod_solve2(CHOLMOD_A, s->factor, &right, NULL, &s->solution, NULL, s->work, s->work + 1, &s->common);
	memcpy(x, s->solution->x, size * sizeof *x);
}

/* One step of inverse iteration, on the matrix scaled to a unit diagonal. */
bool sparse_nearly_singular(struct sparse *s)
{
	size_t size = s->matrix.nrow;
	double *b = NEW(double, 2 * size), *x = b + size, work = 0, length = 0;

	for (size_t i = 0; i < size; i++)
		b[i] = sqrt(*sparse_diagonal(s, i)) * sin((double)i * i + 1);
	sparse_solve(s, b, x);
	for (size_t i = 0; i < size; i++) {
		work += x[i] * b[i];
		length += x[i] * x[i] * *sparse_diagonal(s, i);
	}
	free(b);
	return !(work >= 1e-14 * length);
}

struct sparse_cost sparse_cost(const struct sparse *s)
{
	return (struct sparse_cost){ s->common.fl, s->common.lnz };
}
#endif
