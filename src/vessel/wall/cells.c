#include "wall/cells.h"

#include <stdlib.h>

static const double MOST_CELLS = 5e8, BYTES_PER_CELL = 500;

void cells_resize(struct cells *c, size_t count)
{
	if (count > c->capacity) {
		c->capacity = count + count / 2;
		c->balls = alloc_resize(c->balls, c->capacity, sizeof *c->balls);
		c->bonds = alloc_resize(c->bonds, c->capacity, sizeof *c->bonds);
		c->lives = alloc_resize(c->lives, c->capacity, sizeof *c->lives);
		c->types = alloc_resize(c->types, c->capacity, sizeof *c->types);
		c->flags = alloc_resize(c->flags, c->capacity, sizeof *c->flags);
	}
	for (; c->count < count; c->count++) {
		c->bonds[c->count] = (struct bonds){ 0 };
		memset(c->bonds[c->count].partner, 0xff, sizeof c->bonds->partner);
		c->lives[c->count] = (struct life){ 0 };
	}
}

void cells_free(struct cells *c)
{
	free(c->balls);
	free(c->bonds);
	free(c->lives);
	free(c->types);
	free(c->flags);
	free(c->unbonded.items);
}

static int place_of(const struct bonds *b, uint32_t partner)
{
	for (int place = 0; place < MOST_BONDS; place++)
		if (b->partner[place] == partner)
			return place;
	return -1;
}

void cells_bond(struct cells *c, uint32_t a, uint32_t b, double rest_mm)
{
	const int at_a = place_of(&c->bonds[a], NO_CELL), at_b = place_of(&c->bonds[b], NO_CELL);

	if (at_a < 0 || at_b < 0 || place_of(&c->bonds[a], b) >= 0)
		return;
	c->bonds[a].partner[at_a] = b;
	c->bonds[b].partner[at_b] = a;
	c->bonds[a].per_rest[at_a] = c->bonds[b].per_rest[at_b] = 1 / rest_mm;
}

void cells_unbond(struct cells *c, uint32_t cell, int place)
{
	const uint32_t partner = c->bonds[cell].partner[place];

	if (partner == NO_CELL)
		return;
	c->bonds[partner].partner[place_of(&c->bonds[partner], cell)] = NO_CELL;
	c->bonds[cell].partner[place] = NO_CELL;
	c->flags[partner] |= CELL_AWAKE;
}

struct packing {
	int64_t rings, layers, around;
};

static uint32_t cell_at(const struct packing *p, int64_t ring, int64_t layer, int64_t step)
{
	return (ring * p->layers + layer) * p->around + (step + p->around) % p->around;
}

/* Odd rings are turned by half a cell; odd layers sit in the hollows of even ones. */
static void place_cell(struct cells *c, const struct artery *a, const struct packing *p, int64_t ring, int64_t layer,
		       int64_t step)
{
	const struct model *m = a->model;
	const double x = m->length * ((ring + layer % 2 / 3.0) / (p->rings - 1) - 0.5);
	const double angle = 2 * M_PI * (step + (ring + layer) % 2 / 2.0) / p->around;
	const double radius = m->radius + m->cell_radius + layer * 2 * m->cell_radius * sqrt(2.0 / 3);
	const uint32_t cell = cell_at(p, ring, layer, step);

	c->balls[cell] = ball_at(artery_bend(a, vec(x, radius * cos(angle), radius * sin(angle))), m->cell_radius);
	c->types[cell] = layer == 0 ? CELL_INNER_LAMINA : layer == p->layers - 1 ? CELL_OUTER_LAMINA : CELL_MUSCLE;
	c->flags[cell] = CELL_CROWDED | (fabs(x) > m->length / 2 - CLAMPED_MM ? CELL_FIXED : 0);
}

/* To the six neighbours that come after it. */
static void bond_cell(struct cells *c, const struct packing *p, int64_t ring, int64_t layer, int64_t step)
{
	const int turned = (ring + layer) % 2, hollow = layer % 2 ? 1 : -1;
	const int steps[6][3] = { { 0, 0, 1 },          { 1, 0, turned - 1 }, { 1, 0, turned },
				  { 0, 1, turned - 1 }, { 0, 1, turned },     { hollow, 1, 0 } };
	const uint32_t cell = cell_at(p, ring, layer, step);

	for (int k = 0; k < 6; k++) {
		if (ring + steps[k][0] < 0 || ring + steps[k][0] >= p->rings || layer + steps[k][1] >= p->layers)
			continue;
		uint32_t other = cell_at(p, ring + steps[k][0], layer + steps[k][1], step + steps[k][2]);
		cells_bond(c, cell, other, ball_distance(c->balls[cell], c->balls[other]));
	}
}

int cells_build(struct cells *c, const struct artery *a, struct error *e)
{
	const struct model *m = a->model;
	const double spacing = 2 * m->cell_radius;
	const struct packing p = { lround(m->length / (spacing * sqrt(0.75))),
				   ceil(m->thickness / (spacing * sqrt(2.0 / 3))),
				   floor(2 * M_PI * (m->radius + m->thickness / 2 - m->cell_radius / 2) / spacing) };
	const double count = (double)p.rings * p.layers * p.around;

	if (count > MOST_CELLS)
		return error_set(e, "this artery has %.3g cells, and the limit is %g", count, MOST_CELLS);
	if (memory_check(BYTES_PER_CELL * count, "the wall", e) < 0)
		return -1;
	*c = (struct cells){ .original = count };
	cells_resize(c, count);
	for (int bonding = 0; bonding < 2; bonding++)
		for (int64_t ring = 0; ring < p.rings; ring++)
			for (int64_t layer = 0; layer < p.layers; layer++)
				for (int64_t step = 0; step < p.around; step++)
					bonding ? bond_cell(c, &p, ring, layer, step)
						: place_cell(c, a, &p, ring, layer, step);
	return 0;
}
