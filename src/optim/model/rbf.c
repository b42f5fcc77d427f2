/*
 * The usual system for r^3 with a linear tail is indefinite, and singular when the points lie in a plane.  The
 * kernel r^3 - bend r^2 + level tends to the same interpolant as bend and level grow, and is positive definite,
 * so a Cholesky factor solves it, for any points.
 */
#include "model/rbf.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "model/dense.h"
#include "problem/pareto.h"

enum { MOST_AXES = MAX_VARIABLES + MAX_LABELS, PROBES = 12 };

/* Returns the number of axes. */
static size_t embed(const struct rbf *m, const double *x, double *axes)
{
	size_t count = 0;

	for (size_t i = 0; i < m->problem->n; i++) {
		const struct variable *v = &m->problem->variables[i];

		if (v->kind != VARIABLE_CATEGORY)
			axes[count++] = m->scale[i] * x[i];
		for (size_t l = 0; v->kind == VARIABLE_CATEGORY && l < v->levels; l++)
			axes[count++] = variable_level(v, x[i]) == l ? m->scale[i] / 2 : 0;
	}
	return count;
}

void rbf_init(struct rbf *m, const struct problem *problem, size_t first, size_t outputs)
{
	*m = (struct rbf){ problem, first, outputs, .relevance = alloc(problem->n, sizeof *m->relevance) };
	m->shape = (struct rbf_shape){ .contrast = 2, .smoothing = problem->noisy ? 4 : 0 };
	m->scale = alloc(problem->n, sizeof *m->scale);
	m->constant = alloc(outputs, sizeof *m->constant);
	for (size_t i = 0; i < problem->n; i++)
		m->relevance[i] = 1;
}

void rbf_free(struct rbf *m)
{
	free(m->relevance);
	free(m->scale);
	free(m->constant);
	matrix_free(&m->centres);
	matrix_free(&m->coefficients);
}

/* The kernel, less its level, between x and the centres from `first` on. */
static void kernel_row(const struct rbf *m, const double *x, size_t first, double *row)
{
	const struct matrix *c = &m->centres;
	double axes[MOST_AXES];

	first -= first % DENSE_LANES;
	embed(m, x, axes);
	dense_kernels()->cubic(row + first, c->stride - first, c->at + first, c->stride, axes, c->rows, m->bend);
}

void rbf_predict(const struct rbf *m, const double *x, double *f)
{
	double row[RBF_MOST_POINTS];

	kernel_row(m, x, 0, row);
	for (size_t j = 0; j < m->outputs; j++)
		f[m->first + j] = m->constant[j] + dot(row, matrix_row(&m->coefficients, j), m->centres.columns);
}

/* Returns the diagonal of the box that holds the centres. */
static double place_centres(struct rbf *m, const struct points *points)
{
	double axes[MOST_AXES], squared = 0;

	matrix_reset(&m->centres, embed(m, points->at[0]->x, axes), points->count);
	for (size_t k = 0; k < points->count; k++)
		for (size_t a = embed(m, points->at[k]->x, axes); a-- > 0;)
			matrix_row(&m->centres, a)[k] = axes[a];
	for (size_t a = 0; a < m->centres.rows; a++) {
		const double *along = matrix_row(&m->centres, a);
		double least = 1, greatest = 0;

		for (size_t k = 0; k < points->count; k++) {
			least = MIN(least, along[k]);
			greatest = MAX(greatest, along[k]);
		}
		squared += (greatest - least) * (greatest - least);
	}
	return sqrt(squared);
}

/* A few huge values would make the model swing everywhere, so those far above the rest grow only as a logarithm. */
static double centred_targets(const struct points *points, size_t output, bool is_constraint, double *target)
{
	struct keyed sorted[RBF_MOST_POINTS];

	for (size_t k = 0; k < points->count; k++)
		sorted[k] = (struct keyed){ points->at[k]->f[output], k };
	keyed_sort(sorted, points->count);
	double median = sorted[points->count / 2].key, upper = sorted[points->count * 3 / 4].key;
	double width = upper - sorted[0].key, knee = upper + width;

	knee = is_constraint ? fmax(knee, width) : knee;
	for (size_t k = 0; k < points->count; k++) {
		double f = points->at[k]->f[output];

		target[k] = (f > knee && width > 0 ? knee + width * log1p((f - knee) / width) : f) - median;
	}
	return median;
}

static bool factor_kernel(const struct rbf *m, const struct points *points, double level, double nugget,
			  struct matrix *kernel)
{
	matrix_reset(kernel, points->count, points->count);
	for (size_t k = 0; k < points->count; k++) {
		double *row = matrix_row(kernel, k);

		kernel_row(m, points->at[k]->x, k, row);
		for (size_t l = k; l < points->count; l++)
			row[l] += level;
		memset(row + points->count, 0, (kernel->stride - points->count) * sizeof *row);
		row[k] += nugget;
	}
	return cholesky_factor(kernel);
}

/* Returns minus twice the log likelihood of the output, as a Gaussian process, but for a constant. */
static double solve_output(struct rbf *m, size_t j, const struct points *points, const struct matrix *kernel,
			   double level)
{
	double *coefficients = matrix_row(&m->coefficients, j), target[RBF_MOST_POINTS], log_determinant = 0;

	m->constant[j] = centred_targets(points, m->first + j, m->first >= m->problem->objectives, target);
	memcpy(coefficients, target, points->count * sizeof *target);
	cholesky_solve(kernel, coefficients);
	for (size_t k = 0; k < points->count; k++) {
		m->constant[j] += level * coefficients[k];
		log_determinant += 2 * log(matrix_row(kernel, k)[k]);
	}
	return (double)points->count * log(dot(target, coefficients, points->count) + 1e-300) + log_determinant;
}

/* Fit with the present shape.  Returns the misfit, which is infinite on failure. */
static double fit_shape(struct rbf *m, const struct points *points)
{
	struct matrix kernel = { 0 };
	double misfit = 0;

	for (size_t i = 0; i < m->problem->n; i++)
		m->scale[i] = fmax(0.05, pow(m->relevance[i], m->shape.contrast / 4.0));
	double size = place_centres(m, points), cube = size * size * size, level = 200 * cube;

	m->bend = 6 * size;
	matrix_reset(&m->coefficients, m->outputs, points->count);
	if (!factor_kernel(m, points, level, cube * 1e-11 * pow(30, m->shape.smoothing), &kernel))
		misfit = INFINITY;
	for (size_t j = 0; j < m->outputs && isfinite(misfit); j++)
		misfit += solve_output(m, j, points, &kernel, level);
	matrix_free(&kernel);
	return isfinite(misfit) ? misfit : INFINITY;
}

/* Weigh each variable by how steeply the last fit changes along it. */
static void learn_relevance(struct rbf *m, const struct points *points)
{
	size_t n = m->problem->n;
	double x[MAX_VARIABLES], slope[MAX_VARIABLES] = { 0 }, steepest = 0, f[MAX_OBJECTIVES];

	for (size_t probe = 0; probe < PROBES; probe++) {
		memcpy(x, points->at[probe * points->count / PROBES]->x, n * sizeof *x);
		rbf_predict(m, x, f);
		double here = f[m->first];

		for (size_t i = 0; i < n; i++) {
			const struct variable *v = &m->problem->variables[i];
			bool is_category = v->kind == VARIABLE_CATEGORY;
			double kept = x[i], step = is_category ? 1 / (double)v->levels : 0.1;

			x[i] += kept < 0.5 ? step : -step;
			rbf_predict(m, x, f);
			slope[i] += fabs(f[m->first] - here) * (is_category ? 0.1 : 1);
			steepest = fmax(steepest, slope[i]);
			x[i] = kept;
		}
	}
	for (size_t i = 0; i < n && steepest > 0 && isfinite(steepest); i++)
		m->relevance[i] = sqrt(m->relevance[i] * fmax(1e-3, slope[i] / steepest));
}

/* Each of the four neighbours in turn, turning back at the ends. */
static struct rbf_shape neighbour(struct rbf_shape shape, size_t turn)
{
	int *setting = turn % 2 ? &shape.smoothing : &shape.contrast;
	int most = turn % 2 ? 6 : 4, step = turn / 2 % 2 ? -1 : 1;

	*setting += *setting + step < 0 || *setting + step > most ? -step : step;
	return shape;
}

bool rbf_fit(struct rbf *m, const struct points *points)
{
	if (m->fitted && m->first < m->problem->objectives)
		learn_relevance(m, points);
	struct rbf_shape before = m->shape, other = neighbour(before, m->fits++);

	m->shape = other;
	double other_misfit = fit_shape(m, points);

	m->shape = before;
	double misfit = fit_shape(m, points);

	if (other_misfit < misfit) {
		m->shape = other;
		misfit = fit_shape(m, points);
	}
	return m->fitted = isfinite(misfit);
}
