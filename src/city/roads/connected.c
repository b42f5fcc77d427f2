/* Strongly connected parts, by Kosaraju's two passes. */
#include "roads/network.h"
#include <stdlib.h>

/* The nodes in the order in which a depth-first search is done with them. */
static uint32_t *finishing_order(const struct network *net)
{
	size_t count = net->nodes.count, finished = 0, depth = 0;
	uint32_t *order = NEW(uint32_t, count), *path = NEW(uint32_t, count);
	uint32_t *next_out = alloc_copy(net->first_out, count, sizeof *next_out);
	bool *seen = NEW(bool, count);

	for (uint32_t root = 0; root < count; root++) {
		if (!seen[root])
			seen[path[depth++] = root] = true;
		while (depth) {
			uint32_t node = path[depth - 1];

			if (next_out[node] == net->first_out[node + 1]) {
				order[finished++] = path[--depth];
				continue;
			}
			const struct link *link = &net->links.items[next_out[node]++];

			if (link->for_cars && !seen[link->to])
				seen[path[depth++] = link->to] = true;
		}
	}
	free(path);
	free(next_out);
	free(seen);
	return order;
}

/* List and take the nodes that lead to the root and are not yet taken.  Returns how many. */
static size_t take_upstream(const struct network *net, uint32_t root, bool *taken, uint32_t *part)
{
	size_t count = 0;

	if (!taken[root])
		taken[part[count++] = root] = true;
	for (size_t i = 0; i < count; i++)
		for (uint32_t k = net->first_in[part[i]]; k < net->first_in[part[i] + 1]; k++) {
			const struct link *link = &net->links.items[net->in[k]];

			if (link->for_cars && !taken[link->from])
				taken[part[count++] = link->from] = true;
		}
	return count;
}

bool *network_core(const struct network *net)
{
	size_t count = net->nodes.count, listed = 0, largest_at = 0, largest = 0;
	uint32_t *order = finishing_order(net), *parts = NEW(uint32_t, count);
	bool *taken = NEW(bool, count), *core = NEW(bool, count);

	for (size_t i = count; i--;) {
		size_t size = take_upstream(net, order[i], taken, parts + listed);

		if (size > largest) {
			largest = size;
			largest_at = listed;
		}
		listed += size;
	}
	for (size_t i = 0; i < largest; i++)
		core[parts[largest_at + i]] = true;
	free(order);
	free(parts);
	free(taken);
	return core;
}

struct network network_of_core(const struct network *whole)
{
	struct network net = { .capacity_period_s = whole->capacity_period_s,
			       .crs = whole->crs ? alloc_text(whole->crs) : NULL };
	uint32_t *number = NEW(uint32_t, whole->nodes.count);
	bool *core = network_core(whole);

	for (size_t node = 0; node < whole->nodes.count; node++) {
		number[node] = net.nodes.count;
		if (core[node])
			network_add_node(&net, map_key(&whole->node_ids, node), whole->nodes.items[node]);
	}
	for (size_t position = 0; position < whole->links.count; position++) {
		struct link link = whole->links.items[whole->link_at[position]];

		if (!link_is_within(&link, core))
			continue;
		link.from = number[link.from];
		link.to = number[link.to];
		network_add_link(&net, map_key(&whole->link_ids, position), link);
	}
	network_finish(&net);
	free(number);
	free(core);
	return net;
}
