#include "roads/network.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool network_add_node(struct network *net, const char *id, struct point place)
{
	if (map_add(&net->node_ids, id, strlen(id)) < net->nodes.count)
		return false;
	PUSH(&net->nodes, place);
	return true;
}

bool network_add_link(struct network *net, const char *id, struct link link)
{
	link.position = map_add(&net->link_ids, id, strlen(id));
	if (link.position < net->links.count)
		return false;
	PUSH(&net->links, link);
	return true;
}

/* List the links by the node at one end, keeping their order.  Returns where each node's start. */
static uint32_t *group_by_node(const struct network *net, bool by_end, uint32_t *grouped)
{
	uint32_t *first = NEW(uint32_t, net->nodes.count + 2);
	const struct link *links = net->links.items;

	for (size_t i = 0; i < net->links.count; i++)
		first[(by_end ? links[i].to : links[i].from) + 2]++;
	for (size_t node = 0; node < net->nodes.count; node++)
		first[node + 2] += first[node + 1];
	for (size_t i = 0; i < net->links.count; i++)
		grouped[first[(by_end ? links[i].to : links[i].from) + 1]++] = i;
	return first;
}

static void describe_link(struct network *net, uint32_t i)
{
	const struct link *link = &net->links.items[i];
	const char *name = map_key(&net->link_ids, link->position);
	uint32_t first_out = net->first_out[link->to], ways = net->first_out[link->to + 1] - first_out;

	net->link_at[link->position] = i;
	net->link_names[i] = name;
	net->forks[i] = (struct fork){ first_out, ways, ways > 2 ? 32 - __builtin_clz(ways - 1) : 1 };
	net->fingerprint = hash_bytes(net->fingerprint + link->from + ((uint64_t)link->to << 32), name, strlen(name));
}

void network_finish(struct network *net)
{
	size_t count = net->links.count;
	struct link *sorted = NEW(struct link, count);

	net->in = NEW(uint32_t, count);
	net->first_out = group_by_node(net, false, net->in);
	for (size_t i = 0; i < count; i++)
		sorted[i] = net->links.items[net->in[i]];
	free(net->links.items);
	net->links.items = sorted;
	net->links.capacity = count;
	net->first_in = group_by_node(net, true, net->in);
	net->link_at = NEW(uint32_t, count);
	net->link_names = NEW(const char *, count);
	net->forks = NEW(struct fork, count);
	net->fingerprint = hash_bytes(0, net->nodes.items, net->nodes.count * sizeof *net->nodes.items);
	for (size_t i = 0; i < count; i++)
		describe_link(net, i);
}

void network_free(struct network *net)
{
	void *arrays[] = { net->nodes.items, net->links.items, net->crs,   net->first_out, net->first_in,
			   net->in,          net->link_at,     net->forks, net->link_names };

	for (size_t i = 0; i < COUNT_OF(arrays); i++)
		free(arrays[i]);
	map_free(&net->node_ids);
	map_free(&net->link_ids);
}

uint32_t network_find_link(const struct network *net, const char *id)
{
	ptrdiff_t position = map_find(&net->link_ids, id, strlen(id));

	return position < 0 ? NO_LINK : net->link_at[position];
}

int32_t link_free_s(const struct link *link)
{
	return (int32_t)fmin(link->length_m / link->speed_m_s, MOST_FREE_S);
}

struct point network_along(const struct network *net, uint32_t link, double share)
{
	struct point from = net->nodes.items[net->links.items[link].from];
	struct point to = net->nodes.items[net->links.items[link].to];

	return (struct point){ from.x_m + share * (to.x_m - from.x_m), from.y_m + share * (to.y_m - from.y_m) };
}
