#include "run/balance.h"
#include "sched/ranges.h"
#include "sched/rebalance.h"
#include <math.h>
#include <stdlib.h>

enum { BLOCKS_PER_WORKER = 48, SAMPLED_STAGES = 30000 };

/* Costs, in the time of one link entry; and the periods for which a new map is taken to hold. */
static const double planning_per_block = 150, sorting_per_booking = 0.05, moving_per_booking = 0.5, periods_ahead = 4;

static double *sample_volumes(const struct population *people)
{
	double *volume = NEW(double, people->net->links.count), total = 1;
	size_t stride = people->persons.count / (SAMPLED_STAGES / 3) + 1;

	for (size_t i = 0; i < people->persons.count; i += stride) {
		const struct stage *stage = &people->stages.items[people->persons.items[i].first_stage];

		for (; stage->mode != MODE_NONE; stage++)
			if (stage->route != NO_ROUTE)
				for (struct route_walk walk =
					     route_walk(stage->link, &people->routes.items[stage->route]);
				     route_step(&walk, people->net); total++)
					volume[walk.link]++;
	}
	/* Roads that the sample missed count a little. */
	for (size_t link = 0; link < people->net->links.count; link++)
		volume[link] += 0.02 * total / (double)people->net->links.count;
	return volume;
}

static void share_out(struct balance *b)
{
	size_t *first = NEW(size_t, b->cluster.workers.count + 1);

	ranges_cut(b->graph.count, b->graph.work, &b->cluster.workers, first);
	for (size_t worker = 0; worker < b->cluster.workers.count; worker++)
		for (size_t block = first[worker]; block < first[worker + 1]; block++)
			b->worker_of_block[block] = (int32_t)worker;
	free(first);
	rebalance_improve(&b->cluster, &b->graph, 1, NULL, b->worker_of_block);
}

struct balance balance_create(struct city *city, int workers, enum balance_rule rule)
{
	const struct network *net = city->people->net;
	struct balance b = { .rule = workers > 1 ? rule : BALANCE_NEVER,
			     .cluster = { .workers.count = workers, .throughput = 1 } };
	double *volume = sample_volumes(city->people);

	city->tiling = tiling_cut(net, volume, workers > 1 ? BLOCKS_PER_WORKER * workers : 1);
	b.graph = tiling_graph(&city->tiling, net, volume);
	free(volume);
	int32_t edges = b.graph.first_edge[b.graph.count];
	double work = blocks_total_work(&b.graph);

	b.traffic_per_work = NEW(double, edges);
	for (int32_t edge = 0; edge < edges; edge++)
		b.traffic_per_work[edge] = b.graph.traffic[edge] / work;
	b.upheaval = planning_per_block * b.graph.count + 0.5 * (double)net->links.count +
		     sorting_per_booking * (double)city->people->persons.count / workers;
	b.worker_of_block = NEW(int32_t, b.graph.count);
	if (workers > 1)
		share_out(&b);
	return b;
}

void balance_free(struct balance *b)
{
	blocks_free(&b->graph);
	free(b->traffic_per_work);
	free(b->worker_of_block);
}

static void weigh_graph(struct balance *b, const struct block_load *loads)
{
	for (int32_t block = 0; block < b->graph.count; block++) {
		b->graph.work[block] = (double)loads[block].work;
		b->graph.size[block] =
			b->rule == BALANCE_ALWAYS ? 0 : 1 + moving_per_booking * (double)loads[block].bookings;
	}
	double work = blocks_total_work(&b->graph);

	for (int32_t edge = 0; edge < b->graph.first_edge[b->graph.count]; edge++)
		b->graph.traffic[edge] = b->traffic_per_work[edge] * work;
}

/* Planning takes time too, so it waits until imbalance has cost as much, and could win as much back. */
static bool is_worth_planning(struct balance *b, const struct map_cost *now)
{
	double even = cluster_even_time(&b->cluster, &b->graph);

	b->waste += now->compute_time - even;
	if (b->rule == BALANCE_ALWAYS)
		return even > 0;
	return b->waste > b->upheaval && rebalance_pays(periods_ahead, now->compute_time, even, b->upheaval);
}

bool balance_review(struct balance *b, const struct block_load *loads)
{
	weigh_graph(b, loads);
	struct map_cost now = cluster_cost(&b->cluster, &b->graph, NULL, b->worker_of_block);

	if (!is_worth_planning(b, &now))
		return false;
	int32_t *map = NEW(int32_t, b->graph.count);
	bool moves = rebalance(&b->cluster, &b->graph, periods_ahead, b->worker_of_block, map);

	b->waste = 0;
	b->migrations += moves;
	for (int32_t block = 0; block < b->graph.count; block++)
		b->blocks_moved += map[block] != b->worker_of_block[block];
	free(b->worker_of_block);
	b->worker_of_block = map;
	return moves;
}
