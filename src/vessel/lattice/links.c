#include "lattice/links.h"

#include <stdlib.h>

#include "par/ranks.h"
#include "shape/section.h"

static bool is_fluid(const struct domain *d, int64_t node)
{
	return d->kinds[node] == NODE_FLUID;
}

/* A bit for each of the CHUNK nodes from this one on, leaving out those past the row's end. */
static unsigned fluid_bits(const struct domain *d, int64_t node, int64_t room)
{
	unsigned bits = 0;

	for (int lane = 0; lane < CHUNK && lane < room; lane++)
		bits |= (unsigned)is_fluid(d, node + lane) << lane;
	return bits;
}

static int64_t x_of(const struct domain *d, int64_t node)
{
	return node % level_stride(&d->level, 1);
}

/* Where each rank's slab starts.  No cut passes through an end of given pressure, whose nodes read one another. */
static int64_t *cut_along_x(const struct domain *d, struct slabs *slabs)
{
	const int64_t length = d->level.grid.size[0], nodes = grid_nodes(&d->level.grid);
	const int64_t columns = (length - LEVEL_MARGIN + CHUNK - 1) / CHUNK;
	int64_t *starts = NEW(int64_t, rank_count() + 1);
	double *cost = NEW(double, columns);

	for (int64_t row = 0; row < nodes; row += length)
		for (int64_t x = LEVEL_MARGIN; x < length; x++)
			cost[(x - LEVEL_MARGIN) / CHUNK] += is_fluid(d, row + x);
	slabs_fit(slabs, columns, cost, 0, 1);
	for (int r = 0; r <= rank_count(); r++) {
		starts[r] = (int64_t)slabs->first[r] * CHUNK + LEVEL_MARGIN;
		for (size_t k = 0; k < d->openings.count; k++) {
			const struct opening *o = &d->openings.items[k];
			double reach = o->radius * hypot(o->outward.y, o->outward.z) + 5;

			if (r > 0 && r < rank_count() && o->condition.given == GIVEN_PRESSURE &&
			    fabs(starts[r] - o->centre.x) < reach) {
				starts[r] += CHUNK;
				k = -1;
			}
		}
	}
	free(cost);
	return starts;
}

static int64_t local_node(const struct links *l, int64_t node)
{
	return node / level_stride(&l->domain->level, 1) * l->f.step[2] + x_of(l->domain, node) - l->first_x + CHUNK;
}

static bool is_mine(const struct links *l, int64_t node)
{
	return x_of(l->domain, node) >= l->first_x && x_of(l->domain, node) < l->first_x + l->width;
}

/* The end whose pressure a fluid node is held at, or -1. */
static int holder_of(const struct domain *d, int64_t node)
{
	for (int i = 1; i < DIRECTIONS; i++) {
		int end = d->kinds[node + d->step[i]] - NODE_BEYOND;

		if (end >= 0 && d->openings.items[end].condition.given == GIVEN_PRESSURE)
			return end;
	}
	return -1;
}

/* Interpolation needs a population from behind, so a node between two walls has none. */
static int8_t kappa_of(const struct domain *d, int64_t node, int i)
{
	if (d->kinds[node + d->step[i]] != NODE_SOLID || d->kinds[node - d->step[i]] == NODE_SOLID)
		return 0;
	double q = domain_wall_fraction(d, node, i);
	return (int8_t)fmin(INT8_MAX, rint((1 - 2 * q) / (1 + 2 * q) / KAPPA_STEP));
}

static void add_chunk(struct links *l, int64_t node, unsigned fluid)
{
	const struct domain *d = l->domain;
	struct chunk_walls walls = { .closed[0] = fluid };
	unsigned any = 0, beyond = 0;

	for (int i = 1; i < DIRECTIONS; i++) {
		walls.closed[i] = fluid & ~fluid_bits(d, node + d->step[i], CHUNK);
		any |= walls.closed[i];
		for (unsigned rest = walls.closed[i]; rest; rest &= rest - 1) {
			const int lane = __builtin_ctz(rest);

			walls.kappa[i - 1][lane] = kappa_of(d, node + lane, i);
			beyond |= (d->kinds[node + lane + d->step[i]] >= NODE_BEYOND) << lane;
		}
	}
	/* A held node's populations are all replaced, so it keeps no interpolation of its own. */
	for (int lane = 0; lane < CHUNK; lane++)
		for (int i = 1; i < DIRECTIONS && beyond >> lane & 1 && holder_of(d, node + lane) >= 0; i++)
			walls.kappa[i - 1][lane] = 0;
	PUSH(&l->chunks, (struct chunk){ 0, any ? (int32_t)l->walls.count : -1 });
	if (any)
		PUSH(&l->walls, walls);
}

static void list_chunks(struct links *l, int64_t first_x, int64_t end_x, bool mine)
{
	const struct domain *d = l->domain;
	const int64_t length = d->level.grid.size[0], rows = grid_nodes(&d->level.grid) / length;

	for (int64_t row = 0; row < rows; row++)
		for (int64_t x = first_x; x < end_x && x < length; x += CHUNK) {
			unsigned fluid = fluid_bits(d, row * length + x, length - x);

			if (!fluid)
				continue;
			PUSH(&l->all_chunks, row * length + x);
			if (mine) {
				add_chunk(l, row * length + x, fluid);
				l->chunks.items[l->chunks.count - 1].node = row * l->f.step[2] + x - first_x + CHUNK;
			}
		}
}

/* As a wall that moves with the developed profile.   */
static void list_fed_links(struct links *l, int end)
{
	const struct domain *d = l->domain;
	const struct opening *o = &d->openings.items[end];
	const size_t first = l->fed.count;
	double shares = 0, skews = 0;

	for (size_t n = 0; n < o->nodes.count; n++)
		for (int i = 1; i < DIRECTIONS; i++) {
			const int64_t node = o->nodes.items[n];
			double speed[3], across = vec_dot(direction_vec(i), o->outward);

			if (d->kinds[node + d->step[i]] != NODE_BEYOND + end)
				continue;
			for (int k = 0; k < 3; k++)
				speed[k] = section_speed(
					o, vec_step(level_point(&d->level, node), k / 2.0, direction_vec(i)));
			double share = 6 * weight(i) * across * (speed[1] + 1e-9);
			double skew =
				weight(i) * (9 * across * across - 3) * (speed[2] * speed[2] - speed[0] * speed[0]);
			shares += share;
			skews += skew;
			if (is_mine(l, node))
				PUSH(&l->fed, (struct fed_link){ local_node(l, node) + opposite(i) * l->f.per_direction,
								 share, skew, end });
		}
	for (struct fed_link *link = l->fed.items + first; link < l->fed.items + l->fed.count; link++) {
		link->share /= shares;
		link->skew = (link->skew - link->share * skews) / (shares * shares);
	}
}

/*
 * The free node that lies most nearly upstream.  At an oblique end none does so exactly; each choice then makes up
 * for the sideways drift of those before, or the whole profile would be pushed to one side.
 */
static int64_t upstream_of(const struct domain *d, const struct opening *o, int64_t node, struct vec *drift)
{
	const struct vec before = vec_scale(*drift, 1 / fmax(1, vec_length(*drift)));
	double best_miss = 3;
	int64_t best = node;

	for (int k = 0; k < 5 * 5 * 5; k++) {
		const int x = k % 5 - 2, y = k / 5 % 5 - 2, z = k / 25 - 2;
		const int64_t other = node + level_node(&d->level, x, y, z);
		double depth = -vec_dot(vec(x, y, z), o->outward);
		struct vec after = vec_add(before, vec_step(vec(x, y, z), depth, o->outward));
		double miss = vec_length(after) + 0.1 * depth;

		if (depth > 0 && miss < best_miss && is_fluid(d, other) && holder_of(d, other) < 0) {
			best_miss = miss;
			best = other;
			*drift = after;
		}
	}
	return best;
}

static void add_held_node(struct links *l, int end, int64_t node, struct vec *drift)
{
	const struct domain *d = l->domain;
	const int64_t upstream = upstream_of(d, &d->openings.items[end], node, drift);
	struct held_node held = { .node = local_node(l, node), .upstream = local_node(l, upstream), .end = end };

	for (int i = 1; i < DIRECTIONS; i++) {
		held.closed |= (unsigned)!is_fluid(d, node + d->step[i]) << i;
		held.upstream_closed |= (unsigned)!is_fluid(d, upstream + d->step[i]) << i;
		held.upstream_kappa[i] = kappa_of(d, upstream, i);
	}
	if (holder_of(d, node) == end)
		PUSH(&l->held, held);
}

/* The links that cross between x - 1 and x, in an order that both sides agree on. */
static void list_halo(struct links *l, int64_t x, int rank)
{
	const struct domain *d = l->domain;
	const int64_t nodes = grid_nodes(&d->level.grid), length = d->level.grid.size[0];
	size_t lent = l->lent.count, borrowed = l->borrowed.count;

	for (int i = 1; i < DIRECTIONS; i++)
		for (int64_t from = x - (direction(i, 0) > 0); direction(i, 0) && from < nodes; from += length) {
			if (!is_fluid(d, from) || !is_fluid(d, from + d->step[i]))
				continue;
			int64_t slot = local_node(l, from + d->step[i]) + i * l->f.per_direction;
			if (is_mine(l, from))
				PUSH(&l->borrowed, slot);
			else
				PUSH(&l->lent, slot);
		}
	for (int odd = 0; odd < 2; odd++) {
		halo_add_peer(&l->halos[odd], rank);
		for (size_t i = lent; i < l->lent.count; i++)
			(odd ? halo_add_send : halo_add_receive)(&l->halos[odd], l->lent.items[i], 1);
		for (size_t i = borrowed; i < l->borrowed.count; i++)
			(odd ? halo_add_receive : halo_add_send)(&l->halos[odd], l->borrowed.items[i], 1);
	}
}

static void lay_out(struct links *l)
{
	const size_t *size = l->domain->level.grid.size;
	const int64_t row = l->width + CHUNK, page = 1024;

	for (int i = 0; i < DIRECTIONS; i++)
		l->f.step[i] = direction(i, 0) + row * (direction(i, 1) + (int64_t)size[1] * direction(i, 2));
	/* The directions start at different places in a page, or they would compete for the same cache sets. */
	l->f.per_direction = (row * size[1] * size[2] / page + 2) * page + 3 * CHUNK;
}

void links_open(struct links *l, const struct domain *d, struct slabs *slabs)
{
	const int me = rank_self();
	int64_t *starts = cut_along_x(d, slabs);

	*l = (struct links){ .domain = d, .first_x = starts[me], .first_chunk = NEW(size_t, rank_count() + 1) };
	l->width = starts[me + 1] > starts[me] ? starts[me + 1] - starts[me] : 0;
	lay_out(l);
	for (int r = 0; r < rank_count(); r++) {
		int64_t border = r < me ? starts[me] : starts[r];
		bool touches = r != me && starts[r + 1] > starts[r] && border == starts[r < me ? r + 1 : me + 1];

		list_chunks(l, starts[r], starts[r + 1], r == me);
		l->first_chunk[r + 1] = l->all_chunks.count;
		if (touches && l->width > 0 && border < (int64_t)d->level.grid.size[0])
			list_halo(l, border, r);
	}
	for (size_t k = 0; k < d->openings.count; k++) {
		const struct opening *o = &d->openings.items[k];
		struct vec drift = vec(0, 0, 0);

		if (o->condition.given == GIVEN_FLOW)
			list_fed_links(l, k);
		else if (is_mine(l, o->nodes.items[0]))
			for (size_t n = 0; n < o->nodes.count; n++)
				add_held_node(l, k, o->nodes.items[n], &drift);
	}
	free(starts);
}

void links_close(struct links *l)
{
	free(l->chunks.items);
	free(l->walls.items);
	free(l->fed.items);
	free(l->held.items);
	free(l->all_chunks.items);
	free(l->first_chunk);
	free(l->lent.items);
	free(l->borrowed.items);
	halo_free(&l->halos[0]);
	halo_free(&l->halos[1]);
}
