#include "search/operators.h"

#include <math.h>

#include "base/alloc.h"
#include "model/chance.h"

#define CROSSOVER_INDEX 15.0
#define MUTATION_INDEX 20.0

const struct point *tournament(const struct breeder *b, const struct points *ranked)
{
	size_t first = random_below(b->random, ranked->count), second = random_below(b->random, ranked->count);

	return ranked->at[MIN(first, second)];
}

/* The children's distance over the parents', when there are `room` such distances to the bound. */
static double spread_factor(const struct breeder *b, double u, double room)
{
	double alpha = b->bounding == CLAMPED ? 2 : 2 - pow(1 + 2 * room, -(CROSSOVER_INDEX + 1));

	return pow(u * alpha <= 1 ? u * alpha : 1 / (2 - u * alpha), 1 / (CROSSOVER_INDEX + 1));
}

void cross_binary(const struct breeder *b, const double *x, const double *y, double *child, double *sibling)
{
	for (size_t i = 0; i < b->problem->n; i++) {
		double pair[2] = { x[i], y[i] }, gap = fabs(x[i] - y[i]);
		bool swap = false;

		if (gap > 1e-14 && chance(b->random, 0.5)) {
			double low = MIN(x[i], y[i]), middle = low + gap / 2, u = random_uniform(b->random);

			swap = true;
			if (b->problem->variables[i].kind != VARIABLE_CATEGORY) {
				swap = chance(b->random, 0.5);
				if (sibling || !swap)
					pair[0] = middle - gap / 2 * spread_factor(b, u, low / gap);
				if (sibling || swap)
					pair[1] = middle + gap / 2 * spread_factor(b, u, (1 - low - gap) / gap);
			}
		}
		child[i] = clamp_unit(pair[swap]);
		if (sibling)
			sibling[i] = clamp_unit(pair[!swap]);
	}
}

/* Move by `step`; a discrete variable at least to a neighbour, and a category anywhere else. */
static double move(const struct breeder *b, size_t i, double x, double step)
{
	const struct variable *v = &b->problem->variables[i];

	if (v->kind == VARIABLE_CATEGORY && v->levels > 1) {
		size_t other = variable_level(v, x) + 1 + random_below(b->random, v->levels - 1);

		return variable_level_coordinate(v, other % v->levels);
	}
	if (v->levels)
		step = copysign(fmax(fabs(step), 1 / (double)v->levels), step);
	return clamp_unit(x + step);
}

void mutate_polynomial(const struct breeder *b, double *x)
{
	const double rate = fmin(0.5, 1 / (double)b->problem->n), power = MUTATION_INDEX + 1;

	for (size_t i = 0; i < b->problem->n; i++) {
		if (!chance(b->random, rate))
			continue;
		double u = 2 * random_uniform(b->random);
		bool down = u <= 1;
		double tail = down ? u : 2 - u;
		double squeeze = b->bounding == CLAMPED ? 0 : (1 - tail) * pow(down ? 1 - x[i] : x[i], power);
		double step = 1 - pow(tail + squeeze, 1 / power);

		x[i] = move(b, i, x[i], down ? -step : step);
	}
}

void cross_differential(const struct breeder *b, const double *base, const double *p, const double *q, double scale,
			double share, double *x)
{
	size_t certain = random_below(b->random, b->problem->n);

	for (size_t i = 0; i < b->problem->n; i++) {
		if (i != certain && !chance(b->random, share))
			continue;
		double moved = base[i] + scale * (p[i] - q[i]);

		if (b->problem->variables[i].kind == VARIABLE_CATEGORY)
			x[i] = p[i] != q[i] && chance(b->random, scale) ? p[i] : base[i];
		else if (b->bounding == CLAMPED || moved == clamp_unit(moved))
			x[i] = clamp_unit(moved);
		else
			x[i] = base[i] + random_uniform(b->random) * (clamp_unit(moved) - base[i]);
	}
}

void leap(const struct breeder *b, const struct points *members, double *x)
{
	enum { PAIRS = 16 };
	double spread[MAX_VARIABLES] = { 0 };

	for (int pair = 0; pair < PAIRS; pair++) {
		const double *p = members->at[random_below(b->random, members->count)]->x;
		const double *q = members->at[random_below(b->random, members->count)]->x;

		for (size_t i = 0; i < b->problem->n; i++)
			spread[i] += (p[i] - q[i]) * (p[i] - q[i]) + 1e-12;
	}
	size_t i = pick_weighted(b->random, spread, b->problem->n);

	x[i] = move(b, i, x[i], random_uniform(b->random) - x[i]);
}

void mutate_one(const struct breeder *b, double *x)
{
	size_t i = random_below(b->random, b->problem->n);
	double u = random_uniform(b->random);

	if (chance(b->random, 0.3))
		x[i] = move(b, i, x[i], u - x[i]);
	else
		x[i] = move(b, i, x[i], 0.2 * pow(0.02, u) * random_normal(b->random));
}
