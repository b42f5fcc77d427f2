/* Rasmussen and Williams 2006: the likelihood is their equation 5.8, and leaving one out is 5.12. */
#include "estimate/surface.h"

#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"

#define TUNING_SAMPLES 150
#define TUNING_ROUNDS 12

struct fit {
	struct surface *surface;
	const double *point, *value;
	double *factor; /* Cholesky's, of the samples' covariance, by rows */
	double misfit;
};

static double scaled(const struct surface_axis *axis, double value)
{
	if (axis->named)
		return value;
	if (axis->max == axis->min)
		return 0;
	if (axis->logarithmic)
		return log(value / axis->min) / log(axis->max / axis->min) / axis->length;
	return (value - axis->min) / (axis->max - axis->min) / axis->length;
}

/* The covariance of the point with each of the first `count` samples. */
static void covariances(const struct surface *surface, const double *point, size_t count, double *covariance)
{
	for (size_t i = 0; i < count; i++)
		covariance[i] = 1;
	for (size_t a = 0; a < surface->axes; a++) {
		const struct surface_axis *axis = &surface->axis[a];
		const double *coordinate = &surface->coordinate[a * surface->samples];
		double at = scaled(axis, point[a]);
		double farthest = axis->named ? 1 : INFINITY,
		       scale = axis->named ? 1 / (axis->length * axis->length) : 1;

#pragma omp simd
		for (size_t i = 0; i < count; i++) {
			double squared = (coordinate[i] - at) * (coordinate[i] - at);

			covariance[i] += scale * (squared < farthest ? squared : farthest);
		}
	}
#pragma omp simd
	for (size_t i = 0; i < count; i++)
		covariance[i] = 1 / covariance[i];
}

/* Four running sums, so that the additions overlap. */
static double dot(const double *a, const double *b, size_t count)
{
	double sum[4] = { 0 };
	size_t i = 0;

	for (; i + 4 <= count; i += 4)
		for (int lane = 0; lane < 4; lane++)
			sum[lane] += a[i + lane] * b[i + lane];
	for (; i < count; i++)
		sum[0] += a[i] * b[i];
	return (sum[0] + sum[1]) + (sum[2] + sum[3]);
}

/* Solves factor x = x in place, for entries first to count - 1; those before are 0. */
static void solve_lower(const struct fit *fit, double *x, size_t first, size_t count)
{
	for (size_t i = first; i < count; i++) {
		const double *row = &fit->factor[i * fit->surface->samples];

		x[i] = (x[i] - dot(row + first, x + first, i - first)) / row[i];
	}
}

/* Factors the covariance of the first `count` samples, whitens their values into weight[], and returns the misfit. */
static double factorise(struct fit *fit, size_t count)
{
	struct surface *surface = fit->surface;
	double log_determinant = 0;

	for (size_t i = 0; i < count; i++) {
		const double *point = &fit->point[i * surface->axes];
		double *row = &fit->factor[i * surface->samples];

		for (size_t a = 0; a < surface->axes; a++)
			surface->coordinate[a * surface->samples + i] = scaled(&surface->axis[a], point[a]);
		covariances(surface, point, i, row);
		solve_lower(fit, row, 0, i);
		row[i] = sqrt(fmax(1 + surface->noise - dot(row, row, i), surface->noise));
		log_determinant += 2 * log(row[i]);
		surface->weight[i] = fit->value[i] - surface->mean;
	}
	solve_lower(fit, surface->weight, 0, count);
	return (double)count * log(dot(surface->weight, surface->weight, count) + 1e-12) + log_determinant;
}

static bool fits_better(struct fit *fit)
{
	double misfit = factorise(fit, fit->surface->samples < TUNING_SAMPLES ? fit->surface->samples : TUNING_SAMPLES);

	if (!(misfit < fit->misfit - 1e-3))
		return false;
	fit->misfit = misfit;
	return true;
}

static bool nudge(struct fit *fit, double *setting, double factor, double least, double most)
{
	double before = *setting;

	for (int up = 0; up < 2; up++) {
		*setting = up ? before * factor : before / factor;
		if (*setting >= least && *setting <= most && fits_better(fit))
			return true;
	}
	*setting = before;
	return false;
}

static bool flip_scale(struct fit *fit, struct surface_axis *axis)
{
	if (axis->named || axis->min <= 0)
		return false;
	axis->logarithmic = !axis->logarithmic;
	if (fits_better(fit))
		return true;
	axis->logarithmic = !axis->logarithmic;
	return false;
}

/* Makes the samples most likely, one setting at a time. */
static void tune(struct fit *fit)
{
	struct surface *surface = fit->surface;
	bool improved = true;

	surface->noise = 1e-3;
	for (size_t a = 0; a < surface->axes; a++)
		surface->axis[a].length = 1;
	fits_better(fit);
	for (int round = 0; improved && round < TUNING_ROUNDS; round++) {
		improved = nudge(fit, &surface->noise, 4, 1e-8, 100);
		for (struct surface_axis *axis = surface->axis; axis < surface->axis + surface->axes; axis++) {
			improved |= flip_scale(fit, axis);
			improved |= nudge(fit, &axis->length, 1.6, 0.02, 100);
		}
	}
}

/* Column i of the factor's inverse gives both sample i's weight and its diagonal entry in the inverse covariance. */
static void weigh_samples(struct fit *fit, double *missed)
{
	struct surface *surface = fit->surface;
	size_t count = surface->samples;
	double column[SURFACE_MAX_SAMPLES];

	for (size_t i = 0; i < count; i++) {
		for (size_t j = i; j < count; j++)
			column[j] = j == i;
		solve_lower(fit, column, i, count);
		surface->weight[i] = dot(column + i, surface->weight + i, count - i);
		missed[i] = -surface->weight[i] / dot(column + i, column + i, count - i);
	}
}

void surface_fit(struct surface *surface, const double *point, const double *value, double *missed)
{
	size_t count = surface->samples;
	struct fit fit = { surface, point, value, NEW(double, count *count), INFINITY };

	surface->coordinate = NEW(double, surface->axes *count);
	surface->weight = NEW(double, count);
	surface->mean = 0;
	for (size_t i = 0; i < count; i++)
		surface->mean += value[i] / (double)count;
	tune(&fit);
	factorise(&fit, count);
	weigh_samples(&fit, missed);
	free(fit.factor);
}

double surface_at(const struct surface *surface, const double *point)
{
	double covariance[SURFACE_MAX_SAMPLES];

	covariances(surface, point, surface->samples, covariance);
	return surface->mean + dot(covariance, surface->weight, surface->samples);
}

void surface_free(struct surface *surface)
{
	free(surface->coordinate);
	free(surface->weight);
}
