#include "wall/survey.h"

/* In cell radii: the gap that a pair may close in one round. */
static const float SKIN = 0.4f;

/* The directions to the neighbours of a cell in a flat surface add up to 2.4; in the bulk they cancel. */
static const float EXPOSED_LOPSIDEDNESS = 1.5f;
static const float STENT_CONTACT_WEIGHT = 0.1f * STENT_CONTACTS, OUTER_LAMINA_WEIGHT = 20;
static const float GROWN = 1.26f, NEW_BOND_REACH = 2.5f;

enum { PREFETCH = 4 };

struct lane {
	struct movers *batch;
	int index, width;
	float contacts, towards[3];
};

static void add_neighbour(struct lane *l, uint32_t ball, float per_rest)
{
	if (l->width == MOST_NEIGHBOURS)
		return;
	l->batch->neighbours[l->width].index[l->index] = ball;
	l->batch->neighbours[l->width++].per_rest[l->index] = per_rest;
}

static bool is_lamina(int type)
{
	return type == CELL_INNER_LAMINA || type == CELL_OUTER_LAMINA;
}

static bool bond_holds(const struct survey *s, uint32_t cell, int place)
{
	const struct cells *c = s->cells;
	const struct model *m = s->artery->model;
	const uint32_t partner = c->bonds[cell].partner[place];
	const float length = ball_distance(c->balls[cell], c->balls[partner]);

	if (length >= 0.99f * s->patch->bin_mm)
		return false;
	if (is_lamina(c->types[cell]) && is_lamina(c->types[partner]))
		return length * c->bonds[cell].per_rest[place] - 1 <= m->lamina_strain;
	return length <= (1 + m->bond_strain) * (c->balls[cell].r + c->balls[partner].r);
}

/* Partners come first, so that they always have room. */
static uint16_t add_bonds(const struct survey *s, struct lane *l, uint32_t cell)
{
	const struct bonds *b = &s->cells->bonds[cell];
	uint16_t broken = 0;

	for (int place = 0; place < MOST_BONDS; place++)
		if (b->partner[place] != NO_CELL && bond_holds(s, cell, place))
			add_neighbour(l, s->patch->ball_of.items[b->partner[place]], b->per_rest[place]);
		else if (b->partner[place] != NO_CELL)
			broken |= 1 << place;
	return broken;
}

static bool is_partner(const struct bonds *b, uint32_t cell)
{
	typedef uint32_t four __attribute__((vector_size(16), aligned(4), may_alias));
	const four *partners = (const four *)b->partner;
	const four matches = (four)((partners[0] == cell) | (partners[1] == cell) | (partners[2] == cell));

	_Static_assert(MOST_BONDS == 12, "three vectors");
	return matches[0] | matches[1] | matches[2] | matches[3];
}

static void add_contact(const struct survey *s, struct lane *l, struct ball me, uint32_t ball, bool restless)
{
	const struct ball other = s->patch->balls.items[ball];
	const float per_distance = 1 / ball_distance(me, other);

	l->contacts += s->cells->types[s->patch->cells.items[ball]] == CELL_OUTER_LAMINA ? OUTER_LAMINA_WEIGHT : 1;
	l->towards[0] += (other.x - me.x) * per_distance;
	l->towards[1] += (other.y - me.y) * per_distance;
	l->towards[2] += (other.z - me.z) * per_distance;
	if (restless)
		__atomic_store_n(&s->woken[ball], 1, __ATOMIC_RELAXED);
}

/* The lists are sifted without branches, which could not be predicted. */
static void add_near(const struct survey *s, struct lane *l, uint32_t ball)
{
	const struct patch *p = s->patch;
	const struct ball me = p->balls.items[ball];
	const uint32_t cell = p->cells.items[ball];
	const float range = s->artery->model->contact_range, rest_radius = s->artery->model->cell_radius;
	const float skin = SKIN * rest_radius, widest = me.r + GROWN * rest_radius;
	uint32_t near[MOST_NEAR], touching[MOST_NEAR], unbonded[MOST_NEAR];
	const int count = patch_near(p, me, at_most(at_least(range * widest, widest + skin), p->bin_mm), near);
	int touching_count = 0, unbonded_count = 0;

	for (int k = 0; k < count; k++) {
		const struct ball other = p->balls.items[near[k]];
		const float distance = ball_distance(me, other), reach = me.r + other.r;
		const bool bonded = is_partner(&s->cells->bonds[cell], p->cells.items[near[k]]);

		touching[touching_count] = unbonded[unbonded_count] = near[k];
		touching_count += (distance > 0) & (distance <= range * reach);
		unbonded_count += (distance > 0) & (distance < reach + skin) & !bonded;
	}
	for (int k = 0; k < touching_count; k++)
		add_contact(s, l, me, touching[k], s->cells->flags[cell] & CELL_RESTLESS);
	for (int k = 0; k < unbonded_count; k++)
		add_neighbour(l, unbonded[k], 0);
}

/* For one round, the stent is the plane that touches it nearest the cell. */
static void add_stent(const struct artery *a, struct lane *l, struct ball me)
{
	const struct vec centre = ball_centre(me);
	const double distance = artery_stent_distance(a, artery_straighten(a, centre)), nudge = 0.1 * me.r;
	struct vec normal = vec(0, 0, 0);

	for (int axis = 0; axis < 3 && distance < 2 * me.r; axis++)
		normal.at[axis] =
			artery_stent_distance(a, artery_straighten(a, vec_step(centre, nudge, vec_axis(axis)))) -
			distance;
	normal = vec_unit(normal);
	for (int axis = 0; axis < 3; axis++)
		l->batch->stent[axis][l->index] = normal.at[axis];
	l->batch->stent[3][l->index] = distance - vec_dot(normal, centre);
	if (distance > a->model->contact_range * me.r)
		return;
	l->contacts += STENT_CONTACT_WEIGHT;
	for (int axis = 0; axis < 3; axis++)
		l->towards[axis] -= 2.4 * normal.at[axis];
}

void survey_batch(const struct survey *s, size_t first, int count, struct movers *batch)
{
	int widths[MOVERS] = { 0 };

	memset(batch, 0, offsetof(struct movers, neighbours));
	batch->count = count;
	for (int i = 0; i < MOVERS; i++)
		batch->self[i] = s->patch->movers.items[first + (i < count ? i : 0)];
	for (int i = 0; i < count; i++) {
		struct lane l = { .batch = batch, .index = i };
		struct finding *found = &s->findings[first + i];

		if (first + i + PREFETCH < s->patch->movers.count) {
			const struct bonds *ahead =
				&s->cells->bonds[s->patch->cells.items[s->patch->movers.items[first + i + PREFETCH]]];

			__builtin_prefetch(ahead->partner);
			__builtin_prefetch(&ahead->per_rest[MOST_BONDS - 1]);
		}
		found->broken = add_bonds(s, &l, s->patch->cells.items[batch->self[i]]);
		add_near(s, &l, batch->self[i]);
		add_stent(s->artery, &l, s->patch->balls.items[batch->self[i]]);
		found->flags = l.contacts > s->artery->model->contact_limit ? CELL_CROWDED : 0;
		if (vec_length(vec(l.towards[0], l.towards[1], l.towards[2])) > EXPOSED_LOPSIDEDNESS)
			found->flags |= CELL_EXPOSED;
		widths[i] = l.width;
		batch->width = l.width > batch->width ? l.width : batch->width;
	}
	for (int i = 0; i < MOVERS; i++)
		for (struct lane l = { .batch = batch, .index = i, .width = widths[i] }; l.width < batch->width;)
			add_neighbour(&l, batch->self[i], 0);
}

/* A bond is slack until the two just touch, so that it cannot hold sisters inside one another. */
void survey_bond(struct cells *c, const struct patch *p, uint32_t cell)
{
	const struct ball me = c->balls[cell];
	uint32_t near[MOST_NEAR];
	int count = patch_near(p, me, NEW_BOND_REACH * me.r, near);

	while (count > 0) {
		int nearest = 0;

		for (int k = 1; k < count; k++)
			if (ball_distance(me, p->balls.items[near[k]]) <
			    ball_distance(me, p->balls.items[near[nearest]]))
				nearest = k;
		const uint32_t other = p->cells.items[near[nearest]];
		if (other != cell)
			cells_bond(c, cell, other,
				   at_least(ball_distance(me, c->balls[other]), me.r + c->balls[other].r));
		c->flags[other] |= CELL_AWAKE;
		near[nearest] = near[--count];
	}
}
