/* On random networks, with one-way, parallel and unreachable links, routes must be as cheap as Bellman and Ford's. */
#include "base/text.h"
#include "math/random.h"
#include "routing/hierarchy.h"
#include "tap.h"
#include <stdlib.h>

/* A long chain, so that routes take several words, with a few links that leap. */
static struct network random_network(struct random *random, uint32_t nodes, uint32_t leaps)
{
	struct network net = { 0 };
	char id[NUMBER_TEXT_SIZE];

	for (uint32_t i = 0; i < nodes; i++)
		network_add_node(&net, format_real(id, i), (struct point){ i, 0 });
	for (uint32_t i = 0; i < 5 * nodes + leaps; i++) {
		uint32_t from = random_below(random, nodes);
		uint32_t to =
			(i < leaps ? random_below(random, nodes) : from + nodes - 3 + random_below(random, 7)) % nodes;

		network_add_link(&net, format_real(id, i),
				 (struct link){ from, to, .for_cars = random_below(random, 20) });
	}
	network_finish(&net);
	return net;
}

static uint32_t *least_costs(const struct network *net, const uint32_t *cost, uint32_t source)
{
	uint32_t *least = NEW(uint32_t, net->nodes.count);

	for (size_t node = 0; node < net->nodes.count; node++)
		least[node] = node == source ? 0 : UNREACHED;
	for (bool changed = true; changed;) {
		changed = false;
		for (size_t i = 0; i < net->links.count; i++) {
			const struct link *link = &net->links.items[i];

			if (link->for_cars && least[link->from] + cost[i] < least[link->to]) {
				least[link->to] = least[link->from] + cost[i];
				changed = true;
			}
		}
	}
	return least;
}

static size_t longest_words;

static int count_wrong_routes(const struct hierarchy *h, const uint32_t *cost, uint32_t from)
{
	const struct link *links = h->net->links.items;
	uint32_t *least = least_costs(h->net, cost, links[from].to);
	struct route_search search = { 0 };
	route_words words = { 0 };
	int wrong = 0;

	for (uint32_t to = 0; to < h->net->links.count; to++, words.count = 0) {
		bool possible =
			from == to || (links[from].for_cars && links[to].for_cars && least[links[to].from] < UNREACHED);
		bool found = hierarchy_route(h, &search, from, to, &words);
		uint32_t total = 0;

		wrong += found != possible;
		if (!found)
			continue;
		struct route_walk walk = route_walk(from, words.items);

		while (route_step(&walk, h->net))
			total += cost[walk.link];
		wrong += walk.link != to || total != (from == to ? 0 : least[links[to].from] + cost[to]);
		wrong += route_word_count(words.items) != words.count;
		longest_words = words.count > longest_words ? words.count : longest_words;
	}
	route_search_free(&search);
	free(words.items);
	free(least);
	return wrong;
}

int main(void)
{
	for (uint32_t seed = 0; seed < 24; seed++) {
		struct random random = random_stream(seed, 0);
		struct network net = random_network(&random, 3 + 12 * seed, seed % 3 * 20);
		uint32_t *cost = NEW(uint32_t, net.links.count);
		struct hierarchy h;
		struct error e;

		if (!CHECK(hierarchy_build(&h, &net, &e) == 0))
			break;
		for (uint32_t most_cost = 1; most_cost <= 10000; most_cost *= 100) {
			for (size_t i = 0; i < net.links.count; i++)
				cost[i] = 1 + random_below(&random, most_cost);
			hierarchy_weigh(&h, cost);
			CHECK(count_wrong_routes(&h, cost, random_below(&random, net.links.count)) == 0);
		}
		hierarchy_free(&h);
		network_free(&net);
		free(cost);
	}
	CHECK(longest_words > 1);
	return tap_finish();
}
