/* The rules of Tahir (2011) and Zun (2019). */
#include "growth/rules.h"

#include <stdlib.h>

#include "base/progress.h"

static const double EARLY_DAYS = 3;
static const double SISTER_OFFSET = 0.4, MATRIX_OFFSET = 0.8; /* in radii */

static double cover_target(const struct model *m, double day)
{
	if (day < EARLY_DAYS)
		return m->early_cover * day / EARLY_DAYS;
	return fmin(1, m->early_cover + (1 - m->early_cover) * (day - EARLY_DAYS) / (m->healing_days - EARLY_DAYS));
}

/* The shear on a cell that faces the blood, and below 0 for any other. */
static double shear_on(const struct cells *c, const struct surroundings *s, uint32_t cell)
{
	return c->flags[cell] & CELL_EXPOSED ? lumen_shear_pa(s->lumen, c->balls[cell]) : -1;
}

static void heal(struct cells *c, const struct surroundings *s)
{
	struct random chance = chance_for(s->seed, 0, s->hour, FOR_COVER);
	ARRAY(uint32_t) bare = { 0 };
	size_t exposed = 0;

	for (size_t cell = 0; cell < c->count; cell++) {
		if ((c->flags[cell] & (CELL_ACTIVE | CELL_EXPOSED)) != (CELL_ACTIVE | CELL_EXPOSED) ||
		    shear_on(c, s, cell) < 0)
			continue;
		exposed++;
		if (!(c->flags[cell] & CELL_COVERED))
			PUSH(&bare, cell);
	}
	const size_t may_stay_bare = round(exposed * (1 - cover_target(s->artery->model, s->hour / 24.0)));
	while (bare.count > may_stay_bare) {
		uint32_t *drawn = &bare.items[random_below(&chance, bare.count)];

		c->flags[*drawn] |= CELL_COVERED;
		*drawn = bare.items[--bare.count];
	}
	free(bare.items);
}

static struct vec random_direction(struct random *chance)
{
	const double z = 2 * random_uniform(chance) - 1, angle = 2 * M_PI * random_uniform(chance);

	return vec(sqrt(1 - z * z) * cos(angle), sqrt(1 - z * z) * sin(angle), z);
}

static void place_newborn(struct cells *c, uint32_t cell, struct vec centre, double radius)
{
	c->balls[cell] = ball_at(centre, radius);
	c->flags[cell] |= CELL_AWAKE | CELL_RESTLESS;
	PUSH(&c->unbonded, cell);
}

static uint32_t add_cell(struct cells *c, enum cell_type type, uint8_t flags)
{
	cells_resize(c, c->count + 1);
	c->types[c->count - 1] = type;
	c->flags[c->count - 1] = flags;
	return c->count - 1;
}

static void divide(struct cells *c, uint32_t cell, struct random *chance)
{
	const struct vec centre = ball_centre(c->balls[cell]), apart = random_direction(chance);
	const double radius = c->balls[cell].r / cbrt(2);

	for (int place = 0; place < MOST_BONDS; place++)
		cells_unbond(c, cell, place);
	c->flags[cell] &= ~CELL_CYCLING;
	c->lives[cell].clock_h = c->lives[cell].g1_h = 0;
	const uint32_t sister = add_cell(c, CELL_MUSCLE, c->flags[cell]);
	c->lives[sister] = c->lives[cell];
	place_newborn(c, cell, vec_step(centre, SISTER_OFFSET * radius, apart), radius);
	place_newborn(c, sister, vec_step(centre, -SISTER_OFFSET * radius, apart), radius);
}

/* On the side away from the centre line. */
static void make_matrix(struct cells *c, const struct artery *a, uint32_t cell, struct random *chance)
{
	const struct vec centre = ball_centre(c->balls[cell]);
	const struct vec outward = vec_sub(centre, artery_bend(a, vec(artery_straighten(a, centre).x, 0, 0)));
	const struct vec towards = random_direction(chance);
	const double radius = a->model->cell_radius,
		     offset = copysign(MATRIX_OFFSET * radius, vec_dot(towards, outward));

	place_newborn(c, add_cell(c, CELL_MATRIX, 0), vec_step(centre, offset, towards), radius);
}

/* A cell that has been stopped and started again does not swell past twice its volume. */
static void grow(struct cells *c, const struct model *m, uint32_t cell, struct random *chance)
{
	struct life *life = &c->lives[cell];
	const float radius = c->balls[cell].r;

	if (life->g1_h == 0)
		life->g1_h = fmax(1, trunc(m->g1_h + m->g1_sd_h * random_normal(chance)));
	life->clock_h++;
	c->balls[cell].r = fmin(radius * exp2(1.0 / (3 * life->g1_h)), m->cell_radius * cbrt(2));
	c->flags[cell] |= CELL_CYCLING | (c->balls[cell].r > radius ? CELL_AWAKE | CELL_RESTLESS : 0);
}

static void live(struct cells *c, const struct surroundings *s, uint32_t cell, double dose)
{
	const struct model *m = s->artery->model;
	struct life *life = &c->lives[cell];
	struct random chance = chance_for(s->seed, cell, s->hour, FOR_RULES);
	const bool arrested = c->flags[cell] & CELL_COVERED && shear_on(c, s, cell) >= m->arrest_shear_pa;
	const bool is_free = !arrested && !(c->flags[cell] & CELL_CROWDED) &&
			     (dose < 1 || dose * drug_at(s->drug, ball_centre(c->balls[cell])) < 1);

	if (life->clock_h > 0 && life->clock_h >= life->g1_h) {
		if (life->clock_h++ >= life->g1_h + m->mitosis_h)
			divide(c, cell, &chance);
	} else if (is_free) {
		grow(c, m, cell, &chance);
	} else {
		life->clock_h = 0;
		c->flags[cell] &= ~CELL_CYCLING;
	}
	if (is_free && c->lives[cell].strain > m->matrix_strain && random_uniform(&chance) < m->matrix_rate_per_h)
		make_matrix(c, s->artery, cell, &chance);
}

void rules_apply(struct cells *c, const struct surroundings *s)
{
	const double dose = drug_dose(s->artery->model, s->hour);

	stats_phase("rules");
	heal(c, s);
	for (size_t cell = 0, count = c->count; cell < count; cell++)
		if (c->flags[cell] & CELL_ACTIVE && (c->flags[cell] & (CELL_CROWDED | CELL_CYCLING)) != CELL_CROWDED)
			live(c, s, cell, dose);
}
