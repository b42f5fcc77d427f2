#include "space/road_tiling.h"
#include "space/quadtree.h"
#include <stdlib.h>
#include <string.h>

static uint32_t leader_of(uint32_t *leader, uint32_t node)
{
	while (leader[node] != node)
		node = leader[node] = leader[leader[node]];
	return node;
}

/* Nodes that a link joins in no time must stay together, so one of them stands for all. */
static uint32_t *choose_leaders(const struct network *net)
{
	uint32_t *leader = NEW(uint32_t, net->nodes.count);

	for (uint32_t node = 0; node < net->nodes.count; node++)
		leader[node] = node;
	for (const struct link *link = net->links.items; link < net->links.items + net->links.count; link++)
		if (link_free_s(link) == 0) {
			uint32_t upstream = leader_of(leader, link->from);

			leader[leader_of(leader, link->to)] = upstream;
		}
	return leader;
}

/* Points lie leaf by leaf, in the order of a walk through the tree. */
static uint32_t number_leaves(const quadtree *tree, const struct quad_point *points, size_t count,
			      uint32_t *block_of_node)
{
	bool *starts_leaf = NEW(bool, count + 1);
	uint32_t blocks = 0;

	for (size_t i = 0; i < tree->count; i++)
		starts_leaf[tree->items[i].first_point] = true;
	for (size_t i = 0; i < count; i++) {
		blocks += starts_leaf[i];
		block_of_node[points[i].item] = blocks - 1;
	}
	free(starts_leaf);
	return blocks;
}

struct tiling tiling_cut(const struct network *net, const double *volume, size_t blocks)
{
	const double leaves_per_full_leaf = 2.2;
	struct tiling tiling = { 0, NEW(uint32_t, net->nodes.count), NEW(uint32_t, net->links.count) };
	struct quad_point *points = NEW(struct quad_point, net->nodes.count);
	uint32_t *leader = choose_leaders(net);
	double total = 0;
	size_t count = 0;

	for (size_t link = 0; link < net->links.count; link++) {
		points[leader_of(leader, net->links.items[link].to)].weight += (float)volume[link];
		total += volume[link];
	}
	for (uint32_t node = 0; node < net->nodes.count; node++)
		if (leader[node] == node)
			points[count++] = (struct quad_point){ net->nodes.items[node].x_m, net->nodes.items[node].y_m,
							       points[node].weight, node };
	quadtree tree = quadtree_build(points, count,
				       (struct quad_limits){ leaves_per_full_leaf * total / (double)blocks, 1e-3, 24 });

	tiling.count = number_leaves(&tree, points, count, tiling.block_of_node);
	for (uint32_t node = 0; node < net->nodes.count; node++)
		tiling.block_of_node[node] = tiling.block_of_node[leader_of(leader, node)];
	for (size_t link = 0; link < net->links.count; link++)
		tiling.block_of_link[link] = tiling.block_of_node[net->links.items[link].to];
	free(tree.items);
	free(points);
	free(leader);
	return tiling;
}

void tiling_free(struct tiling *tiling)
{
	free(tiling->block_of_node);
	free(tiling->block_of_link);
}

struct border {
	uint32_t block, neighbour;
	double traffic;
};

static int by_blocks(const void *left, const void *right)
{
	const struct border *a = left, *b = right;

	if (a->block != b->block)
		return a->block < b->block ? -1 : 1;
	if (a->neighbour != b->neighbour)
		return a->neighbour < b->neighbour ? -1 : 1;
	/* Both ends of an edge must add up their traffic in the same order. */
	return (a->traffic > b->traffic) - (a->traffic < b->traffic);
}

struct blocks tiling_graph(const struct tiling *tiling, const struct network *net, const double *volume)
{
	struct border *borders = NEW(struct border, 2 * net->links.count);
	int32_t count = 0, edges = 0;

	for (size_t link = 0; link < net->links.count; link++) {
		uint32_t from = tiling->block_of_node[net->links.items[link].from], to = tiling->block_of_link[link];

		if (from != to) {
			borders[count++] = (struct border){ from, to, volume[link] };
			borders[count++] = (struct border){ to, from, volume[link] };
		}
	}
	qsort(borders, count, sizeof *borders, by_blocks);
	struct blocks graph = blocks_create((int32_t)tiling->count, count);

	for (const struct border *b = borders; b < borders + count; b++) {
		if (b == borders || b[-1].block != b->block || b[-1].neighbour != b->neighbour) {
			graph.neighbour[edges++] = (int32_t)b->neighbour;
			graph.first_edge[b->block + 1]++;
		}
		graph.traffic[edges - 1] += b->traffic;
	}
	for (uint32_t block = 0; block < tiling->count; block++)
		graph.first_edge[block + 1] += graph.first_edge[block];
	for (size_t link = 0; link < net->links.count; link++)
		graph.work[tiling->block_of_link[link]] += volume[link];
	free(borders);
	return graph;
}
