/* The balloon widens the artery until the stent is in place; the wall then springs back on to the struts. */
#include <stdlib.h>

#include "base/progress.h"
#include "growth/rules.h"

static const double SHOULDER_MM = 0.4;
enum { RECOIL_ROUNDS = 12 };

/* The wall keeps its volume, so every cell gains the same square of its radius. */
static void inflate(struct cells *c, const struct artery *a)
{
	const struct model *m = a->model;
	const double shoulder = fmin(SHOULDER_MM, (m->length - a->stent_length) / 2 - CLAMPED_MM + 1e-9);

#pragma omp parallel for
	for (size_t cell = 0; cell < c->count; cell++) {
		const struct vec s = artery_straighten(a, ball_centre(c->balls[cell]));
		const double beyond = fmax(0, fabs(s.x) - a->stent_length / 2) / shoulder;

		if (beyond >= 1 || c->flags[cell] & CELL_FIXED)
			continue;
		const double push = m->depth * (1 + cos(M_PI * beyond)) / 2;
		const double widen = sqrt(1 + push * (2 * m->radius + push) / pow(off_axis(s), 2));
		c->balls[cell] = ball_at(artery_bend(a, vec(s.x, s.y * widen, s.z * widen)), m->cell_radius);
		c->flags[cell] |= CELL_AWAKE | CELL_RESTLESS;
	}
}

static float mean_stretch(const struct cells *c, size_t cell)
{
	const struct bonds *b = &c->bonds[cell];
	float sum = 0, count = 0;

	for (int place = 0; place < MOST_BONDS; place++) {
		if (b->partner[place] == NO_CELL)
			continue;
		float strain = ball_distance(c->balls[cell], c->balls[b->partner[place]]) * b->per_rest[place] - 1;
		sum += strain > 0 ? strain : 0;
		count += strain > 0;
	}
	return count > 0 ? sum / count : 0;
}

static void injure(struct cells *c, const struct artery *a, size_t cell, struct ball before, uint64_t seed)
{
	const struct model *m = a->model;

	if (c->types[cell] == CELL_OUTER_LAMINA)
		c->flags[cell] |= CELL_FIXED;
	if (c->flags[cell] & CELL_FIXED ||
	    fabs(artery_straighten(a, ball_centre(before)).x) > a->stent_length / 2 + ACTIVE_MM)
		return;
	if (c->types[cell] == CELL_INNER_LAMINA) {
		struct random chance = chance_for(seed, cell, 0, FOR_DEPLOYMENT);

		if (random_uniform(&chance) >= m->fenestration)
			return;
		c->types[cell] = CELL_MUSCLE;
		c->flags[cell] |= CELL_AWAKE;
	}
	c->flags[cell] |= CELL_ACTIVE | (ball_distance(c->balls[cell], before) > m->denudation ? 0 : CELL_COVERED);
	c->lives[cell].strain = mean_stretch(c, cell);
}

int deploy(struct cells *c, struct mechanics *m, uint64_t seed, struct error *e)
{
	struct ball *before = alloc_copy(c->balls, c->count, sizeof *before);
	int status = 0;

	stats_phase("building");
	inflate(c, m->artery);
	for (int round = 0; round < RECOIL_ROUNDS && status == 0; round++)
		status = mechanics_round(m, c, e);
	stats_phase("building");
#pragma omp parallel for
	for (size_t cell = 0; cell < c->count; cell++)
		injure(c, m->artery, cell, before[cell], seed);
	free(before);
	return status;
}
