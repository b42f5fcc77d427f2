#include "shape/domain.h"

#include <stdlib.h>

#include "shape/section.h"

/* What the kinds hold while the fluid is being found. */
enum { UNSEEN = 1, SEEN = 2, CHOSEN = 4, NEAR_CUT = 8 };
enum { FACES = 6 };
static const int FACE_LINKS[FACES] = { 1, 10, 2, 11, 3, 12 };

struct search {
	struct domain *d;
	cut_list cuts; /* in nodes */
	ARRAY(uint32_t) stack;
};

struct region {
	int64_t seed, size;
	bool has_inlet, has_outlet;
};

static double height(const struct cut *cut, struct vec point)
{
	return vec_dot(vec_sub(point, cut->centre), cut->normal);
}

static bool is_near(const struct cut *cut, struct vec point)
{
	return fabs(height(cut, point)) < 1.5 && vec_length(vec_sub(point, cut->centre)) < cut->radius + 3;
}

/* The cut that link i of a node crosses, or NULL. */
static const struct cut *crossed(const struct search *s, int64_t node, int i)
{
	struct vec from = level_point(&s->d->level, node), to = vec_add(from, direction_vec(i));

	for (const struct cut *cut = s->cuts.items; cut < s->cuts.items + s->cuts.count; cut++)
		if ((height(cut, from) > 0) != (height(cut, to) > 0) &&
		    vec_length(vec_sub(vec_step(from, 0.5, direction_vec(i)), cut->centre)) < cut->radius + 2)
			return cut;
	return NULL;
}

static void mark_inside(struct search *s)
{
	const struct level *l = &s->d->level;
	const int64_t *size = (const int64_t *)l->grid.size, first = LEVEL_MARGIN;

#pragma omp parallel for
	for (int64_t z = first; z < size[2] - first; z++)
		for (int64_t y = first; y < size[1] - first; y++)
			for (int64_t x = first, node = level_node(l, x, y, z); x < size[0] - first; x++, node++) {
				if (l->values[node] <= 0)
					continue;
				s->d->kinds[node] = UNSEEN;
				for (size_t c = 0; c < s->cuts.count; c++)
					s->d->kinds[node] |= is_near(&s->cuts.items[c], vec(x, y, z)) ? NEAR_CUT : 0;
			}
}

/* Change the mark of all that can be reached from the seed without crossing a cut. */
static struct region flood(struct search *s, int64_t seed, int from, int to)
{
	uint8_t *kinds = s->d->kinds;
	struct region region = { .seed = seed };

	kinds[seed] ^= from | to;
	PUSH(&s->stack, seed);
	while (s->stack.count) {
		int64_t node = s->stack.items[--s->stack.count];

		region.size++;
		for (int face = FACES - 1; face >= 0; face--) {
			int64_t next = node + s->d->step[FACE_LINKS[face]];
			bool may_cross = kinds[node] & NEAR_CUT && s->d->level.values[next] > 0;
			const struct cut *cut = may_cross ? crossed(s, node, FACE_LINKS[face]) : NULL;

			if (cut) {
				*(cut->inlet ? &region.has_inlet : &region.has_outlet) = true;
			} else if (kinds[next] & from) {
				kinds[next] ^= from | to;
				PUSH(&s->stack, next);
			}
		}
	}
	return region;
}

static int choose_region(struct search *s, struct error *e)
{
	const int64_t count = grid_nodes(&s->d->level.grid);
	struct region best = { 0 };

	mark_inside(s);
	for (int64_t node = 0; node < count; node++) {
		if (!(s->d->kinds[node] & UNSEEN && s->d->kinds[node] & NEAR_CUT))
			continue;
		struct region region = flood(s, node, UNSEEN, SEEN);
		if (region.has_inlet && region.has_outlet && region.size > best.size)
			best = region;
	}
	if (!best.size)
		return error_set(e, "no fluid joins an inlet to an outlet at a spacing of %g mm", domain_dx_mm(s->d));
	s->d->fluid_count = flood(s, best.seed, SEEN, CHOSEN).size;
	return 0;
}

/* Label the nodes beyond a cut that hang together with the seed, and list the fluid that they touch. */
static void trace_opening(struct search *s, struct opening *o, int64_t seed, uint8_t label)
{
	struct domain *d = s->d;
	const struct cut *cut = &s->cuts.items[o->cut];

	d->kinds[seed] = label;
	PUSH(&s->stack, seed);
	while (s->stack.count) {
		int64_t node = s->stack.items[--s->stack.count];

		for (int i = 1; i < DIRECTIONS; i++) {
			int64_t next = node + d->step[i];
			bool touches_fluid = false;

			if (d->kinds[next] != NODE_SOLID || d->level.values[next] <= 0 ||
			    !is_near(cut, level_point(&d->level, next)))
				continue;
			for (int k = 1; k < DIRECTIONS && !touches_fluid; k++) {
				uint64_t beside = next + d->step[k];

				touches_fluid = beside < grid_nodes(&d->level.grid) && d->kinds[beside] == NODE_FLUID &&
						crossed(s, next, k) == cut;
			}
			if (touches_fluid) {
				d->kinds[next] = label;
				PUSH(&s->stack, next);
			}
		}
	}
}

static int find_openings_at(struct search *s, int64_t node, struct error *e)
{
	struct domain *d = s->d;

	for (int i = 1; i < DIRECTIONS; i++) {
		int64_t next = node + d->step[i];
		const struct cut *cut = crossed(s, node, i);

		if (cut && d->kinds[next] == NODE_SOLID && d->level.values[next] > 0) {
			struct opening o = { .cut = cut - s->cuts.items,
					     .inlet = cut->inlet,
					     .condition = cut->condition };

			if (d->openings.count == MOST_OPENINGS)
				return error_set(e, "more than %d openings", MOST_OPENINGS);
			o.outward = vec_scale(cut->normal, vec_dot(cut->normal, direction_vec(i)) > 0 ? 1 : -1);
			trace_opening(s, &o, next, NODE_BEYOND + d->openings.count);
			PUSH(&d->openings, o);
		}
		if (d->kinds[next] >= NODE_BEYOND) {
			struct opening *o = &d->openings.items[d->kinds[next] - NODE_BEYOND];

			if (!o->nodes.count || o->nodes.items[o->nodes.count - 1] != node)
				PUSH(&o->nodes, node);
		}
	}
	return 0;
}

static int find_openings(struct search *s, struct error *e)
{
	const int64_t count = grid_nodes(&s->d->level.grid);
	ARRAY(int64_t) near = { 0 };
	int status = 0;

	for (int64_t node = 0; node < count; node++) {
		if (s->d->kinds[node] == (CHOSEN | NEAR_CUT))
			PUSH(&near, node);
		s->d->kinds[node] = s->d->kinds[node] & CHOSEN ? NODE_FLUID : NODE_SOLID;
	}
	for (size_t i = 0; i < near.count && status == 0; i++)
		status = find_openings_at(s, near.items[i], e);
	free(near.items);
	return status;
}

static void measure_opening(const struct search *s, struct opening *o)
{
	const struct level *l = &s->d->level;
	const struct cut *cut = &s->cuts.items[o->cut];

	for (size_t i = 0; i < o->nodes.count; i++)
		o->centre = vec_step(o->centre, 1.0 / o->nodes.count, level_point(l, o->nodes.items[i]));
	o->centre = vec_step(o->centre, -height(cut, o->centre), cut->normal);
	for (size_t i = 0; i < o->nodes.count; i++)
		o->radius = fmax(o->radius, vec_length(vec_sub(level_point(l, o->nodes.items[i]), o->centre)));
	section_open(o, l);
}

/* A cut's flow is shared among its openings by area. */
static int settle_conditions(const struct search *s, struct error *e)
{
	struct opening *first = s->d->openings.items, *end = first + s->d->openings.count;
	const double mm2 = pow(domain_dx_mm(s->d), 2);
	bool has_pressure = false;

	for (size_t c = 0; c < s->cuts.count; c++) {
		double area = 0;

		for (struct opening *o = first; o < end; o++)
			area += o->cut == c ? o->area : 0;
		if (area == 0) {
			struct vec at = level_to_space(&s->d->level, s->cuts.items[c].centre);

			return error_set(e, "the %s through %g,%g,%g does not meet the fluid between the others",
					 s->cuts.items[c].inlet ? "inlet" : "outlet", at.x, at.y, at.z);
		}
		has_pressure |= s->cuts.items[c].condition.given == GIVEN_PRESSURE;
		for (struct opening *o = first; o < end; o++) {
			if (o->cut != c || o->condition.given == GIVEN_PRESSURE)
				continue;
			o->condition.value *=
				(o->inlet ? 1 : -1) * o->area * (o->condition.given == GIVEN_FLOW ? 1 / area : mm2);
			o->condition.given = GIVEN_FLOW;
		}
	}
	return has_pressure
		       ? 0
		       : error_set(e, "at least one opening must have a pressure, to take up the rest of the flow");
}

int domain_open(struct domain *d, struct level *level, const cut_list *cuts, struct error *e)
{
	struct search s = { .d = d };
	int status;

	*d = (struct domain){ .level = *level, .kinds = NEW(uint8_t, grid_nodes(&level->grid)) };
	for (int i = 0; i < DIRECTIONS; i++)
		d->step[i] = level_node(level, direction(i, 0), direction(i, 1), direction(i, 2));
	for (size_t c = 0; c < cuts->count; c++) {
		struct cut cut = cuts->items[c];

		cut.centre = level_from_space(level, cut.centre);
		cut.normal = vec_unit(level_turn_from_space(level, cut.normal));
		cut.radius /= domain_dx_mm(d);
		PUSH(&s.cuts, cut);
	}
	status = choose_region(&s, e) < 0 ? -1 : find_openings(&s, e);
	for (size_t k = 0; k < d->openings.count && status == 0; k++)
		measure_opening(&s, &d->openings.items[k]);
	if (status == 0)
		status = settle_conditions(&s, e);
	free(s.cuts.items);
	free(s.stack.items);
	if (status < 0)
		domain_close(d);
	return status;
}

void domain_close(struct domain *d)
{
	for (size_t k = 0; k < d->openings.count; k++) {
		free(d->openings.items[k].profile.values);
		free(d->openings.items[k].nodes.items);
	}
	free(d->openings.items);
	free(d->level.values);
	free(d->kinds);
	*d = (struct domain){ 0 };
}
