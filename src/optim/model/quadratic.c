#include "model/quadratic.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "problem/pareto.h"

/* A fit takes time as the cube of its terms; this allows a full model up to 32 variables. */
enum { MOST_FULL_TERMS = 600, MOST_TERMS = 2 * MAX_VARIABLES + MOST_FULL_TERMS };

/* Only ranks matter, so the model may be of any rising function of f: the one that fits best is taken. */
enum warp { WARP_NONE, WARP_SQUARE, WARP_ROOT, WARP_LOG, WARPS };

static size_t count_terms(const struct problem *problem, size_t n, enum degree degree)
{
	size_t terms = 1 + n + (degree == DEGREE_FULL ? n * (n + 1) / 2 : degree == DEGREE_DIAGONAL ? n : 0);

	for (size_t i = 0; i < problem->n; i++)
		if (problem->variables[i].kind == VARIABLE_CATEGORY)
			terms += problem->variables[i].levels - 1;
	return terms;
}

static enum degree richest_degree(const struct problem *problem, size_t n, size_t points)
{
	enum degree degree = DEGREE_FULL;

	for (; degree > DEGREE_NONE; degree--) {
		size_t terms = count_terms(problem, n, degree);

		if (terms <= (degree == DEGREE_FULL ? MOST_FULL_TERMS : MOST_TERMS) && terms + terms / 10 < points)
			break;
	}
	return degree;
}

size_t quadratic_memory(const struct problem *problem, const struct gaussian *g)
{
	return 2 * count_terms(problem, g->n, richest_degree(problem, g->n, SIZE_MAX));
}

/* A full model is fitted in whitened coordinates, for its conditioning; the others along the user's axes. */
static void model_coordinates(const struct quadratic *q, const double *x, double *z)
{
	gaussian_step(q->frame, x, z);
	if (q->degree == DEGREE_FULL)
		cholesky_whiten(&q->frame->factor, z);
}

static void expand(const struct quadratic *q, const double *x, double *term)
{
	size_t n = q->frame->n;
	const double *z = term + 1;

	*term++ = 1;
	model_coordinates(q, x, term);
	term += n;
	for (size_t i = 0; i < n && q->degree > DEGREE_LINEAR; i++)
		for (size_t j = i; j < (q->degree == DEGREE_FULL ? n : i + 1); j++)
			*term++ = z[i] * z[j];
	for (size_t i = 0; i < q->problem->n; i++) {
		const struct variable *v = &q->problem->variables[i];

		for (size_t l = 1; v->kind == VARIABLE_CATEGORY && l < v->levels; l++)
			*term++ = variable_level(v, x[i]) == l;
	}
}

double quadratic_predict(const struct quadratic *q, const double *x)
{
	double term[MOST_TERMS];

	expand(q, x, term);
	return dot(term, q->coefficients, q->terms);
}

/* A weighted least-squares problem over the better points. */
struct fit {
	struct points best;
	struct matrix design, normal;
	double *weight;
};

/* The square root of a point's weight: good points count most and, in a full model, near ones. */
static double weight_of(const struct quadratic *q, const double *x, double rank_share)
{
	double merit = 20 - 19 * rank_share;
	double distance = q->degree == DEGREE_FULL ? gaussian_distance(q->frame, x) : 0;

	return q->is_trend ? 1 : merit * merit * pow(1 + distance * distance / (4 * (double)q->frame->n), -0.75);
}

static bool prepare_fit(struct fit *fit, const struct quadratic *q, const struct points *points)
{
	for (size_t k = 0; k < points->count; k++)
		points_add(&fit->best, points->at[k]);
	points_sort(&fit->best, 1);
	size_t rows = fit->best.count =
		q->is_trend ? points->count : MAX(points->count * 3 / 4, q->terms + q->terms / 10 + 1);

	fit->weight = alloc(rows, sizeof *fit->weight);
	matrix_reset(&fit->design, rows, q->terms);
	for (size_t k = 0; k < rows; k++) {
		double *row = matrix_row(&fit->design, k);

		fit->weight[k] = weight_of(q, fit->best.at[k]->x, (double)k / (double)(rows - 1));
		expand(q, fit->best.at[k]->x, row);
		for (size_t t = 0; t < q->terms; t++)
			row[t] *= fit->weight[k];
	}
	matrix_gram(&fit->normal, &fit->design);
	for (size_t t = 0; t < q->terms; t++) {
		double *diagonal = &matrix_row(&fit->normal, t)[t];

		*diagonal += *diagonal * 1e-12 + 1e-30; /* a term may be constant over the data */
	}
	return cholesky_factor(&fit->normal);
}

static double warped(enum warp warp, const struct points *best, size_t k)
{
	double f = best->at[k]->f[0], least = best->at[0]->f[0];
	double offset = best->at[best->count / 10 + 1]->f[0] - least + 1e-300;

	switch (warp) {
	case WARP_SQUARE: /* right for a norm, such as a root mean square error */
		return least < 0 ? f - least : (f - least) * (f + least);
	case WARP_ROOT:
		return sqrt(f - least + offset);
	case WARP_LOG:
		return log(f - least + offset);
	default:
		return f - least;
	}
}

/* Returns the share of the weighted variance that the coefficients leave unexplained. */
static double solve_fit(const struct fit *fit, enum warp warp, double *coefficients)
{
	size_t terms = fit->design.columns, rows = fit->design.rows;
	double *target = alloc(rows, sizeof *target), residual = 0, variance = 0;

	memset(coefficients, 0, terms * sizeof *coefficients);
	for (size_t k = 0; k < rows; k++) {
		target[k] = fit->weight[k] * warped(warp, &fit->best, k);
		add_scaled(coefficients, matrix_row(&fit->design, k), target[k], terms);
	}
	cholesky_solve(&fit->normal, coefficients);
	double mean = dot(target, fit->weight, rows) / dot(fit->weight, fit->weight, rows);

	for (size_t k = 0; k < rows; k++) {
		double miss = target[k] - dot(matrix_row(&fit->design, k), coefficients, terms);
		double deviation = target[k] - mean * fit->weight[k];

		residual += miss * miss;
		variance += deviation * deviation;
	}
	free(target);
	return residual / variance;
}

static double kendall_tau(const struct quadratic *q, struct point *const *points, size_t count)
{
	double *predicted = alloc(count, sizeof *predicted), concordant = 0;

	for (size_t k = 0; k < count; k++) {
		predicted[k] = quadratic_predict(q, points[k]->x);
		for (size_t l = 0; l < k; l++) {
			double product = (predicted[k] - predicted[l]) * (points[k]->f[0] - points[l]->f[0]);

			concordant += (product > 0) - (product < 0);
		}
	}
	free(predicted);
	return 2 * concordant / (double)(count * (count - 1));
}

void quadratic_fit(struct quadratic *q, const struct points *points, size_t latest)
{
	struct fit fit = { 0 };
	double trial[MOST_TERMS], least = INFINITY;

	quadratic_free(q);
	q->degree = richest_degree(q->problem, q->frame->n, points->count);
	if (q->degree == DEGREE_NONE)
		return;
	q->terms = count_terms(q->problem, q->frame->n, q->degree);
	q->coefficients = alloc(q->terms, sizeof *q->coefficients);
	bool solvable = prepare_fit(&fit, q, points);

	for (enum warp warp = WARP_NONE; solvable && warp < (q->is_trend ? 1 : WARPS); warp++) {
		double unexplained = solve_fit(&fit, warp, trial) * (warp == WARP_NONE ? 0.8 : 1);

		if (unexplained < least) {
			least = unexplained;
			memcpy(q->coefficients, trial, q->terms * sizeof *trial);
		}
	}
	latest = MIN(latest, points->count);
	if (isfinite(least))
		q->agreement = kendall_tau(q, points->at + points->count - latest, latest);
	else
		quadratic_free(q);
	points_free(&fit.best);
	matrix_free(&fit.design);
	matrix_free(&fit.normal);
	free(fit.weight);
}

void quadratic_free(struct quadratic *q)
{
	free(q->coefficients);
	*q = (struct quadratic){ .problem = q->problem, .frame = q->frame, .is_trend = q->is_trend };
}

/* The upper triangle of the second derivatives, made positive definite by adding to the diagonal if need be. */
static void convex_hessian(const struct quadratic *q, struct matrix *hessian, struct matrix *factor)
{
	size_t n = q->frame->n;
	const double *gradient = q->coefficients + 1, *term = gradient + n;
	double damping = sqrt(dot(gradient, gradient, n) / (double)n) / 4 + 1e-100;

	matrix_reset(hessian, n, n);
	for (size_t i = 0; i < n && q->degree > DEGREE_LINEAR; i++)
		for (size_t j = i; j < (q->degree == DEGREE_FULL ? n : i + 1); j++)
			matrix_row(hessian, i)[j] = *term++ * (i == j ? 2 : 1);
	for (matrix_copy(factor, hessian); !cholesky_factor(factor) && isfinite(damping); damping *= 2) {
		for (size_t i = 0; i < n; i++)
			matrix_row(hessian, i)[i] += damping;
		matrix_copy(factor, hessian);
	}
}

/* Hold each coordinate that the step y takes out of bounds at that bound, by a stiff spring.  False if none. */
static bool hold_at_bounds(const struct quadratic *q, const double *y, struct matrix *hessian, double *downhill)
{
	const struct gaussian *g = q->frame;
	double normal[MAX_VARIABLES], stiffness = 0;
	bool any = false;

	for (size_t i = 0; i < g->n; i++)
		stiffness = fmax(stiffness, 1e4 * matrix_row(hessian, i)[i]);
	for (size_t i = 0; i < g->n; i++) {
		double x = g->mean[i] + g->sigma * y[i];

		if (fabs(x - clamp_unit(x)) < 0.01 * gaussian_deviation(g, i))
			continue;
		for (size_t j = 0; j < g->n; j++)
			normal[j] = q->degree == DEGREE_FULL ? matrix_row(&g->factor, j)[i] : i == j;
		double spring = stiffness / dot(normal, normal, g->n);

		matrix_add_outer(hessian, normal, spring);
		add_scaled(downhill, normal, spring * (clamp_unit(x) - g->mean[i]) / g->sigma, g->n);
		any = true;
	}
	return any;
}

void quadratic_minimum(const struct quadratic *q, double *x)
{
	struct matrix hessian = { 0 }, factor = { 0 };
	double downhill[MAX_VARIABLES] = { 0 }, y[MAX_VARIABLES];
	size_t n = q->frame->n;

	add_scaled(downhill, q->coefficients + 1, -1, n);
	convex_hessian(q, &hessian, &factor);
	for (int round = 0; round < 3; round++) {
		memcpy(y, downhill, n * sizeof *y);
		cholesky_solve(&factor, y);
		if (q->degree == DEGREE_FULL)
			cholesky_colour(&q->frame->factor, y);
		if (!hold_at_bounds(q, y, &hessian, downhill))
			break;
		matrix_copy(&factor, &hessian);
		if (!cholesky_factor(&factor))
			break;
	}
	gaussian_place(q->frame, y, x);
	matrix_free(&hessian);
	matrix_free(&factor);
}
