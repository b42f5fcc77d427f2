/* The hierarchy's shape: a nested-dissection order, and the arcs that contracting in that order adds. */
#include "have/metis.h"
#include "routing/hierarchy.h"
#include <stdlib.h>

static bool is_usable(const struct link *link)
{
	return link->for_cars && link->from != link->to;
}

/* The nodes that a usable link joins to this one, either way, perhaps more than once.  Returns how many. */
static size_t list_neighbours(const struct network *net, uint32_t node, uint32_t *neighbours)
{
	const struct link *links = net->links.items;
	size_t count = 0;

	for (uint32_t i = net->first_out[node]; i < net->first_out[node + 1]; i++)
		if (is_usable(&links[i]))
			neighbours[count++] = links[i].to;
	for (uint32_t i = net->first_in[node]; i < net->first_in[node + 1]; i++)
		if (is_usable(&links[net->in[i]]))
			neighbours[count++] = links[net->in[i]].from;
	return count;
}

#if HAVE_METIS
#include <metis.h>

static int order_nodes(const struct network *net, uint32_t *node_at, struct error *e)
{
	idx_t count = (idx_t)net->nodes.count, *first = NEW(idx_t, count + 1),
	      *joined = NEW(idx_t, 2 * net->links.count);
	idx_t *order = NEW(idx_t, count), *inverse = NEW(idx_t, count), *listed_for = NEW(idx_t, count);
	uint32_t *neighbours = NEW(uint32_t, 2 * net->links.count);

	for (idx_t node = 0; node < count; node++) {
		first[node + 1] = first[node];
		for (size_t i = list_neighbours(net, node, neighbours); i--;) {
			if (listed_for[neighbours[i]] != node + 1)
				joined[first[node + 1]++] = (idx_t)neighbours[i];
			listed_for[neighbours[i]] = node + 1;
		}
	}
	int status = METIS_NodeND(&count, first, joined, NULL, NULL, order, inverse);

	for (idx_t i = 0; i < count; i++)
		node_at[i] = order[i];
	void *arrays[] = { first, joined, order, inverse, listed_for, neighbours };

	for (size_t i = 0; i < COUNT_OF(arrays); i++)
		free(arrays[i]);
	return status == METIS_OK ? 0 : error_set(e, "METIS could not order the network");
}
#else
static int order_nodes(const struct network *net, uint32_t *node_at, struct error *e)
{
	(void)net, (void)node_at;
	return error_set(e, "finding routes needs a build with METIS (libmetis-dev)");
}
#endif

static int rising(const void *left, const void *right)
{
	uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;

	return (a > b) - (a < b);
}

static void add_arc(struct hierarchy *h, uint32_t *joined_to, uint32_t lower, uint32_t upper)
{
	if (upper > lower && joined_to[upper] != lower + 1) {
		joined_to[upper] = lower + 1;
		PUSH(&h->upper, upper);
	}
}

/* A vertex has arcs to its higher neighbours, and inherits those of its children. */
static void contract(struct hierarchy *h, const uint32_t *node_at)
{
	uint32_t count = h->vertex_count, *joined_to = NEW(uint32_t, count);
	uint32_t *first_child = NEW(uint32_t, count + 1), *next_child = NEW(uint32_t, count); /* plus one */
	uint32_t *neighbours = NEW(uint32_t, 2 * h->net->links.count);

	RESERVE(&h->upper, 1);
	for (uint32_t vertex = 0; vertex < count; vertex++) {
		size_t first = h->upper.count;

		for (size_t i = list_neighbours(h->net, node_at[vertex], neighbours); i--;)
			add_arc(h, joined_to, vertex, h->vertex_of[neighbours[i]]);
		for (uint32_t child = first_child[vertex]; child; child = next_child[child - 1])
			for (uint32_t arc = h->first_arc[child - 1]; arc < h->first_arc[child]; arc++)
				add_arc(h, joined_to, vertex, h->upper.items[arc]);
		qsort(h->upper.items + first, h->upper.count - first, sizeof *h->upper.items, rising);
		h->first_arc[vertex + 1] = h->upper.count;
		h->parent[vertex] = h->upper.count > first ? h->upper.items[first] : count;
		next_child[vertex] = first_child[h->parent[vertex]];
		first_child[h->parent[vertex]] = vertex + 1;
	}
	free(joined_to);
	free(first_child);
	free(next_child);
	free(neighbours);
}

static uint32_t way_of_link(const struct hierarchy *h, const struct link *link)
{
	uint32_t from = h->vertex_of[link->from], to = h->vertex_of[link->to];
	uint32_t arc = h->first_arc[from < to ? from : to];

	if (!is_usable(link))
		return NO_ARC;
	while (h->upper.items[arc] != (from < to ? to : from))
		arc++;
	return 2 * arc + (from < to ? UPWARD : DOWNWARD);
}

static void make_room_for_costs(struct hierarchy *h)
{
	size_t arcs = h->upper.count;

	h->cost = NEW(uint32_t, 2 * arcs);
	h->least_cost = NEW(uint32_t, 2 * arcs);
	h->parts = NEW(struct way_parts, 2 * arcs);
	for (int heading = UPWARD; heading <= DOWNWARD; heading++)
		h->climbs[heading] = (struct climb){ NEW(uint32_t, h->vertex_count + 1), NEW(struct climb_step, arcs),
						     NEW(struct climb_origin, arcs) };
}

int hierarchy_build(struct hierarchy *h, const struct network *net, struct error *e)
{
	uint32_t count = net->nodes.count, *node_at = NEW(uint32_t, count);

	if (order_nodes(net, node_at, e)) {
		free(node_at);
		return -1;
	}
	*h = (struct hierarchy){ .net = net,
				 .vertex_count = count,
				 .vertex_of = NEW(uint32_t, count),
				 .parent = NEW(uint32_t, count),
				 .depth = NEW(uint32_t, count + 1),
				 .first_arc = NEW(uint32_t, count + 1),
				 .way_of = NEW(uint32_t, net->links.count) };
	for (uint32_t vertex = 0; vertex < count; vertex++)
		h->vertex_of[node_at[vertex]] = vertex;
	contract(h, node_at);
	free(node_at);
	for (uint32_t vertex = count; vertex--;) {
		h->depth[vertex] = h->depth[h->parent[vertex]] + 1;
		h->height = h->depth[vertex] > h->height ? h->depth[vertex] : h->height;
	}
	for (size_t link = 0; link < net->links.count; link++)
		h->way_of[link] = way_of_link(h, &net->links.items[link]);
	make_room_for_costs(h);
	return 0;
}

void hierarchy_free(struct hierarchy *h)
{
	void *arrays[] = { h->vertex_of, h->parent, h->depth,      h->first_arc, h->upper.items,
			   h->way_of,    h->cost,   h->least_cost, h->parts };

	for (size_t i = 0; i < COUNT_OF(arrays); i++)
		free(arrays[i]);
	for (int heading = UPWARD; heading <= DOWNWARD; heading++) {
		free(h->climbs[heading].first);
		free(h->climbs[heading].steps);
		free(h->climbs[heading].origins);
	}
}
