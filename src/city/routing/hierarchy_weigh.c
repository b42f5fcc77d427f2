/* Two arcs from a vertex and the arc between their upper ends form a triangle; costs spread through triangles. */
#include "routing/hierarchy.h"
#include <string.h>

static inline uint32_t up(uint32_t arc)
{
	return 2 * arc + UPWARD;
}

static inline uint32_t down(uint32_t arc)
{
	return 2 * arc + DOWNWARD;
}

static inline void try_shortcut(struct hierarchy *h, uint32_t way, uint32_t first, uint32_t second)
{
	if (h->cost[first] + h->cost[second] < h->cost[way]) {
		h->cost[way] = h->cost[first] + h->cost[second];
		h->parts[way] = (struct way_parts){ first, second };
	}
}

static inline void try_detour(uint32_t *cost, uint32_t way, uint32_t first, uint32_t second)
{
	uint32_t detour = cost[first] + cost[second];

	cost[way] = detour < cost[way] ? detour : cost[way];
}

static inline uint32_t arc_on_to(const struct hierarchy *h, uint32_t from_arc, uint32_t upper)
{
	while (h->upper.items[from_arc] != upper)
		from_arc++;
	return from_arc;
}

static void shorten_through(struct hierarchy *h, uint32_t vertex)
{
	for (uint32_t low = h->first_arc[vertex], end = h->first_arc[vertex + 1]; low < end; low++)
		for (uint32_t high = low + 1, top = h->first_arc[h->upper.items[low]]; high < end; high++, top++) {
			top = arc_on_to(h, top, h->upper.items[high]);
			try_shortcut(h, up(top), down(low), up(high));
			try_shortcut(h, down(top), down(high), up(low));
		}
}

static void shorten_from_above(struct hierarchy *h, uint32_t vertex)
{
	for (uint32_t low = h->first_arc[vertex], end = h->first_arc[vertex + 1]; low < end; low++)
		for (uint32_t high = low + 1, top = h->first_arc[h->upper.items[low]]; high < end; high++, top++) {
			top = arc_on_to(h, top, h->upper.items[high]);
			try_detour(h->least_cost, up(high), up(low), up(top));
			try_detour(h->least_cost, down(high), down(top), down(low));
			try_detour(h->least_cost, up(low), up(high), down(top));
			try_detour(h->least_cost, down(low), up(top), down(high));
		}
}

/* A way that some detour beats is on no cheapest route, which spares searches about half of them. */
static void list_steps(struct hierarchy *h, enum heading heading)
{
	struct climb *climb = &h->climbs[heading];
	uint32_t count = 0;

	for (uint32_t vertex = 0; vertex < h->vertex_count; vertex++) {
		for (uint32_t arc = h->first_arc[vertex]; arc < h->first_arc[vertex + 1]; arc++) {
			uint32_t way = 2 * arc + heading;

			climb->steps[count] = (struct climb_step){ h->depth[h->upper.items[arc]], h->cost[way] };
			climb->origins[count] = (struct climb_origin){ h->depth[vertex], way };
			count += h->cost[way] == h->least_cost[way] && h->cost[way] < UNREACHED;
		}
		climb->first[vertex + 1] = count;
	}
}

void hierarchy_weigh(struct hierarchy *h, const uint32_t *link_cost)
{
	size_t ways = 2 * h->upper.count;

	for (size_t way = 0; way < ways; way++)
		h->cost[way] = UNREACHED;
	for (uint32_t link = 0; link < h->net->links.count; link++) {
		uint32_t way = h->way_of[link];

		if (way != NO_ARC && link_cost[link] < h->cost[way]) {
			h->cost[way] = link_cost[link];
			h->parts[way] = (struct way_parts){ link, NO_ARC };
		}
	}
	for (uint32_t vertex = 0; vertex < h->vertex_count; vertex++)
		shorten_through(h, vertex);
	memcpy(h->least_cost, h->cost, ways * sizeof *h->cost);
	for (uint32_t vertex = h->vertex_count; vertex--;)
		shorten_from_above(h, vertex);
	list_steps(h, UPWARD);
	list_steps(h, DOWNWARD);
}
