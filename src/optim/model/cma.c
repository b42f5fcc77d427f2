#include "model/cma.h"

#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "model/chance.h"

#define WIDEST_DEVIATION 0.4 /* of a variable's range */

/* The tutorial's table 1.  They follow the number of points, which may differ from one update to the next. */
struct rates {
	size_t parents;
	double *weight, weight_sum, mu_effective, sigma, damping, path, rank_one, rank_mu;
};

size_t cma_population(size_t n)
{
	return 4 + (size_t)(3 * log((double)n));
}

static struct rates rates_for(size_t axes, size_t count)
{
	struct rates r = { .parents = count / 2, .weight = alloc(count, sizeof *r.weight) };
	double n = (double)axes, sum[2] = { 0 }, squares[2] = { 0 };

	for (size_t k = 0; k < count; k++) {
		r.weight[k] = log(((double)count + 1) / 2 / ((double)k + 1));
		sum[k >= r.parents] += r.weight[k];
		squares[k >= r.parents] += r.weight[k] * r.weight[k];
	}
	double mu = r.mu_effective = sum[0] * sum[0] / squares[0], mu_negative = sum[1] * sum[1] / squares[1];

	r.sigma = (mu + 2) / (n + mu + 5);
	r.damping = 1 + r.sigma + 2 * fmax(0, sqrt((mu - 1) / (n + 1)) - 1);
	r.path = (4 + mu / n) / (n + 4 + 2 * mu / n);
	r.rank_one = 2 / ((n + 1.3) * (n + 1.3) + mu);
	r.rank_mu = fmin(0.9 - r.rank_one, 2 * (0.25 + mu - 2 + 1 / mu) / ((n + 2) * (n + 2) + mu));
	double negative = fmin(1 + r.rank_one / r.rank_mu, 1 + 2 * mu_negative / (mu + 2));

	negative = fmin(negative, (1 - r.rank_one - r.rank_mu) / (n * r.rank_mu));
	for (size_t k = 0; k < count; k++)
		r.weight[k] *= k < r.parents ? 1 / sum[0] : negative / -sum[1];
	r.weight_sum = 1 - negative;
	return r;
}

static size_t labels_of(const struct variable *v)
{
	return v->kind == VARIABLE_CATEGORY ? v->levels : 0;
}

void cma_init(struct cma *c, const struct problem *problem, const double *x, double sigma)
{
	size_t most_labels = 0;

	*c = (struct cma){ .problem = problem };
	gaussian_init(&c->gaussian, problem, x, sigma);
	c->sigma_path = alloc(problem->n, sizeof *c->sigma_path);
	c->covariance_path = alloc(problem->n, sizeof *c->covariance_path);
	for (size_t i = 0; i < problem->n; i++)
		most_labels = MAX(most_labels, labels_of(&problem->variables[i]));
	matrix_reset(&c->odds, problem->n, most_labels);
	for (size_t i = 0; i < problem->n; i++)
		for (size_t l = 0; l < labels_of(&problem->variables[i]); l++)
			matrix_row(&c->odds, i)[l] = 1 / (double)problem->variables[i].levels;
}

void cma_free(struct cma *c)
{
	gaussian_free(&c->gaussian);
	free(c->sigma_path);
	free(c->covariance_path);
	matrix_free(&c->odds);
	*c = (struct cma){ 0 };
}

void cma_sample(const struct cma *c, struct random *random, double *x)
{
	gaussian_sample(&c->gaussian, random, x);
	for (size_t i = 0; i < c->problem->n; i++) {
		const struct variable *v = &c->problem->variables[i];

		if (v->kind == VARIABLE_CATEGORY)
			x[i] = variable_level_coordinate(v, pick_weighted(random, matrix_row(&c->odds, i), v->levels));
	}
}

/* Move the odds towards the parents' labels, but let no label die out. */
static void update_odds(struct cma *c, const struct points *ranked, const struct rates *r)
{
	const double rate = 0.2, margin = 0.2 / (double)(c->problem->n - c->gaussian.n + 1);

	for (size_t i = 0; i < c->problem->n; i++) {
		const struct variable *v = &c->problem->variables[i];
		double *odds = matrix_row(&c->odds, i);

		for (size_t l = 0; l < labels_of(v); l++)
			odds[l] += rate * (margin / (double)v->levels - odds[l]);
		for (size_t k = 0; k < r->parents && labels_of(v); k++)
			odds[variable_level(v, ranked->at[k]->x[i])] += rate * (1 - margin) * r->weight[k];
	}
}

/*
 * The steps to the points, one a row.  One that is too long to be a sample is shortened (Hansen 2011), and those
 * of negative weight are brought to the usual length.
 */
static void collect_steps(const struct gaussian *g, const struct points *ranked, size_t parents, struct matrix *steps)
{
	double n = (double)g->n;

	matrix_reset(steps, ranked->count, g->n);
	for (size_t k = 0; k < ranked->count; k++) {
		double *y = matrix_row(steps, k);

		gaussian_step(g, ranked->at[k]->x, y);
		double length = gaussian_distance(g, ranked->at[k]->x) + 1e-100;
		double scale = k < parents ? fmin(1, (sqrt(n) + 2 * n / (n + 2)) / length) : sqrt(n) / length;

		for (size_t i = 0; i < g->n; i++)
			y[i] *= scale;
	}
}

/* Returns the length of the step-size path, relative to what chance would give. */
static double update_sigma_path(struct cma *c, const struct rates *r, const double *shift)
{
	size_t axes = c->gaussian.n;
	double n = (double)axes, z[MAX_VARIABLES], gain = sqrt(r->sigma * (2 - r->sigma) * r->mu_effective);

	for (size_t i = 0; i < axes; i++)
		z[i] = shift[i];
	cholesky_whiten(&c->gaussian.factor, z);
	for (size_t i = 0; i < axes; i++)
		c->sigma_path[i] = (1 - r->sigma) * c->sigma_path[i] + gain * z[i];
	return sqrt(dot(c->sigma_path, c->sigma_path, axes) / n) / (1 - 1 / (4 * n) + 1 / (21 * n * n));
}

static void update_covariance(struct cma *c, const struct rates *r, const struct matrix *steps, const double *shift,
			      bool steady)
{
	struct gaussian *g = &c->gaussian;
	double *path = c->covariance_path, memory = r->path * (2 - r->path);
	double kept = 1 + r->rank_one * (steady ? 0 : memory) - r->rank_one - r->rank_mu * r->weight_sum;

	for (size_t i = 0; i < g->n; i++)
		path[i] = (1 - r->path) * path[i] + (steady ? sqrt(memory * r->mu_effective) * shift[i] : 0);
	matrix_scale(&g->covariance, kept);
	matrix_add_outer(&g->covariance, path, r->rank_one);
	for (size_t k = 0; k < steps->rows; k++)
		matrix_add_outer(&g->covariance, matrix_row(steps, k), r->rank_mu * r->weight[k]);
}

/* Keep each spread within the box, and an integer's wide enough to reach its neighbours, or it would freeze. */
static void bound_deviations(struct cma *c)
{
	struct gaussian *g = &c->gaussian;

	for (size_t i = 0; i < g->n; i++)
		g->sigma *= fmin(1, WIDEST_DEVIATION / gaussian_deviation(g, i));
	for (size_t i = 0; i < g->n; i++) {
		size_t levels = c->problem->variables[g->variable[i]].levels;
		double least = levels ? 0.25 / (double)levels / g->sigma : 0;
		double *variance = &matrix_row(&g->covariance, i)[i];

		*variance = fmax(*variance, least * least);
	}
}

void cma_update(struct cma *c, const struct points *ranked)
{
	struct gaussian *g = &c->gaussian;
	struct rates r = rates_for(g->n, ranked->count);
	struct matrix steps = { 0 };
	double shift[MAX_VARIABLES] = { 0 };

	collect_steps(g, ranked, r.parents, &steps);
	for (size_t k = 0; k < r.parents; k++)
		for (size_t i = 0; i < g->n; i++)
			shift[i] += r.weight[k] * matrix_row(&steps, k)[i];
	for (size_t i = 0; i < g->n; i++)
		g->mean[i] += g->sigma * shift[i];
	double length = update_sigma_path(c, &r, shift);
	double settled = sqrt(1 - pow(1 - r.sigma, 2 * (double)++c->generation));

	update_covariance(c, &r, &steps, shift, length / settled < 1.4 + 2 / ((double)g->n + 1));
	g->sigma *= exp(fmin(1, r.sigma / r.damping * (length - 1)));
	bound_deviations(c);
	gaussian_refactor(g);
	update_odds(c, ranked, &r);
	matrix_free(&steps);
	free(r.weight);
}
