#include "search/descent.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

enum { STEPS = 8, CORRECTIONS = 2, SWEEPS = 40 };
#define PROBE 1e-4

/* A row of slopes for each output. */
static void differentiate(const struct surrogate *s, const struct point *p, struct matrix *slopes)
{
	const struct problem *problem = s->breeder->problem;
	struct point *probe = point_clone(problem, p);

	matrix_reset(slopes, problem_outputs(problem), problem->n);
	for (size_t i = 0; i < problem->n; i++) {
		if (problem->variables[i].levels)
			continue;
		probe->x[i] += PROBE;
		surrogate_predict(s, probe);
		probe->x[i] = p->x[i];
		for (size_t j = 0; j < slopes->rows; j++)
			matrix_row(slopes, j)[i] = (probe->f[j] - p->f[j]) / PROBE;
	}
	free(probe);
}

/* Go to the point nearest `aim` that is within the bounds and the linearised constraints (Hildreth 1957). */
static void project(const struct problem *problem, const struct matrix *slopes, double *aim, struct point *p)
{
	double multiplier[MAX_CONSTRAINTS] = { 0 };

	for (int sweep = 0; sweep < SWEEPS; sweep++)
		for (size_t j = 0; j < problem->constraints; j++) {
			const double *normal = matrix_row(slopes, 1 + j);
			double excess = p->f[1 + j];

			for (size_t i = 0; i < problem->n; i++)
				excess += normal[i] * (clamp_unit(aim[i]) - p->x[i]);
			double change = fmax(-multiplier[j], excess / (dot(normal, normal, problem->n) + 1e-100));

			multiplier[j] += change;
			add_scaled(aim, normal, -change, problem->n);
		}
	for (size_t i = 0; i < problem->n; i++)
		p->x[i] = clamp_unit(aim[i]);
}

void descend(const struct surrogate *s, struct point *p, double length)
{
	const struct problem *problem = s->breeder->problem;
	struct matrix slopes = { 0 };
	double aim[MAX_VARIABLES];

	for (int step = 0; step < STEPS + CORRECTIONS; step++) {
		differentiate(s, p, &slopes);
		double steepness = sqrt(dot(slopes.at, slopes.at, problem->n)) + 1e-100;

		memcpy(aim, p->x, problem->n * sizeof *aim);
		if (step < STEPS)
			add_scaled(aim, slopes.at, -length / steepness, problem->n);
		project(problem, &slopes, aim, p);
		surrogate_predict(s, p);
	}
	matrix_free(&slopes);
}
