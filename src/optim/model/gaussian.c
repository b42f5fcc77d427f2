#include "model/gaussian.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

void gaussian_init(struct gaussian *g, const struct problem *problem, const double *x, double sigma)
{
	*g = (struct gaussian){ .sigma = sigma };
	g->variable = alloc(problem->n, sizeof *g->variable);
	g->mean = alloc(problem->n, sizeof *g->mean);
	for (size_t i = 0; i < problem->n; i++) {
		if (!variable_is_ordered(&problem->variables[i]))
			continue;
		g->variable[g->n] = i;
		g->mean[g->n++] = x[i];
	}
	matrix_identity(&g->covariance, g->n);
	matrix_identity(&g->factor, g->n);
}

void gaussian_assign(struct gaussian *to, const struct gaussian *from)
{
	memcpy(to->mean, from->mean, from->n * sizeof *from->mean);
	to->sigma = from->sigma;
	matrix_copy(&to->covariance, &from->covariance);
	matrix_copy(&to->factor, &from->factor);
}

void gaussian_free(struct gaussian *g)
{
	free(g->variable);
	free(g->mean);
	matrix_free(&g->covariance);
	matrix_free(&g->factor);
	*g = (struct gaussian){ 0 };
}

void gaussian_refactor(struct gaussian *g)
{
	/* Rounding can cost a very flat ellipsoid its definiteness: fatten it until it has it back. */
	for (double fat = 1e-14; fat < 1; fat *= 100) {
		matrix_copy(&g->factor, &g->covariance);
		if (cholesky_factor(&g->factor))
			return;
		for (size_t i = 0; i < g->n; i++)
			matrix_row(&g->covariance, i)[i] *= 1 + fat;
	}
	matrix_identity(&g->covariance, g->n);
	matrix_identity(&g->factor, g->n);
}

double gaussian_deviation(const struct gaussian *g, size_t axis)
{
	return g->sigma * sqrt(matrix_row(&g->covariance, axis)[axis]);
}

void gaussian_step(const struct gaussian *g, const double *x, double *y)
{
	for (size_t i = 0; i < g->n; i++)
		y[i] = (x[g->variable[i]] - g->mean[i]) / g->sigma;
}

double gaussian_distance(const struct gaussian *g, const double *x)
{
	double z[MAX_VARIABLES];

	gaussian_step(g, x, z);
	cholesky_whiten(&g->factor, z);
	return sqrt(dot(z, z, g->n));
}

void gaussian_place(const struct gaussian *g, const double *y, double *x)
{
	for (size_t i = 0; i < g->n; i++)
		x[g->variable[i]] = clamp_unit(g->mean[i] + g->sigma * y[i]);
}

void gaussian_sample(const struct gaussian *g, struct random *random, double *x)
{
	double y[MAX_VARIABLES];

	for (size_t i = 0; i < g->n; i++)
		y[i] = random_normal(random);
	cholesky_colour(&g->factor, y);
	gaussian_place(g, y, x);
}
