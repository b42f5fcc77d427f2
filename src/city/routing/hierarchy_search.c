/* Both ends climb the elimination tree, with no priority queue; labels are kept by depth, so they stay in cache. */
#include "routing/hierarchy.h"
#include <stdlib.h>

static const uint64_t no_label = (uint64_t)UNREACHED << 32;

static inline uint32_t cost_of(uint64_t label)
{
	return label >> 32;
}

static inline void relax(const struct hierarchy *h, enum heading heading, uint64_t *labels, uint32_t vertex,
			 uint32_t best)
{
	const struct climb *climb = &h->climbs[heading];
	uint32_t cost = cost_of(labels[h->depth[vertex]]);

	if (cost >= best)
		return;
	for (uint32_t i = climb->first[vertex], end = climb->first[vertex + 1]; i < end; i++) {
		struct climb_step step = climb->steps[i];
		uint64_t label = (uint64_t)(cost + step.cost) << 32 | i, known = labels[step.upper_depth];

		labels[step.upper_depth] = label < known ? label : known;
	}
}

/* Returns the depth at which the cheapest route turns downward, or 0. */
static uint32_t find_summit(const struct hierarchy *h, uint64_t *const labels[2], uint32_t from, uint32_t to)
{
	uint32_t best = UNREACHED, summit = 0;

	while (from != to)
		if (from < to) {
			relax(h, UPWARD, labels[UPWARD], from, best);
			from = h->parent[from];
		} else {
			relax(h, DOWNWARD, labels[DOWNWARD], to, best);
			to = h->parent[to];
		}
	for (uint32_t vertex = from; vertex != h->vertex_count; vertex = h->parent[vertex]) {
		uint32_t depth = h->depth[vertex];
		uint32_t cost = cost_of(labels[UPWARD][depth]) + cost_of(labels[DOWNWARD][depth]);

		if (cost < best) {
			best = cost;
			summit = depth;
		}
		relax(h, UPWARD, labels[UPWARD], vertex, best);
		relax(h, DOWNWARD, labels[DOWNWARD], vertex, best);
	}
	return summit;
}

/* Stack the ways from the summit to one end. */
static void trace(const struct hierarchy *h, struct route_search *s, enum heading heading, uint32_t depth)
{
	for (uint64_t label; cost_of(label = s->labels[heading][depth]);) {
		struct climb_origin origin = h->climbs[heading].origins[(uint32_t)label];

		PUSH(&s->ways, origin.way);
		depth = origin.lower_depth;
	}
}

static void unfold(const struct hierarchy *h, struct route_search *s, uint32_t summit, struct route_draft *draft)
{
	trace(h, s, DOWNWARD, summit);
	for (size_t i = 0, k = s->ways.count; i + 1 < k; i++, k--) {
		uint32_t way = s->ways.items[i];

		s->ways.items[i] = s->ways.items[k - 1];
		s->ways.items[k - 1] = way;
	}
	trace(h, s, UPWARD, summit);
	while (s->ways.count) {
		struct way_parts parts = h->parts[s->ways.items[--s->ways.count]];

		for (; parts.second != NO_ARC; parts = h->parts[parts.first])
			PUSH(&s->ways, parts.second);
		route_extend(draft, h->net, parts.first);
	}
}

bool hierarchy_route(const struct hierarchy *h, struct route_search *s, uint32_t from_link, uint32_t to_link,
		     route_words *words)
{
	const struct link *links = h->net->links.items;
	const uint32_t ends[] = { h->vertex_of[links[from_link].to], h->vertex_of[links[to_link].from] };
	struct route_draft draft = { .words = words, .link = from_link };

	if (from_link == to_link) {
		route_finish(&draft);
		return true;
	}
	for (int heading = UPWARD; heading <= DOWNWARD; heading++) {
		uint32_t depth = h->depth[ends[heading]];

		if (!s->labels[heading])
			s->labels[heading] = NEW(uint64_t, h->height + 1);
		for (uint32_t i = 0; i < depth; i++)
			s->labels[heading][i] = no_label;
		s->labels[heading][depth] = 0;
	}
	uint32_t summit = find_summit(h, s->labels, ends[UPWARD], ends[DOWNWARD]);

	if (!summit || !links[from_link].for_cars || !links[to_link].for_cars)
		return false;
	unfold(h, s, summit, &draft);
	route_extend(&draft, h->net, to_link);
	route_finish(&draft);
	return true;
}

void route_search_free(struct route_search *s)
{
	free(s->labels[UPWARD]);
	free(s->labels[DOWNWARD]);
	free(s->ways.items);
}
