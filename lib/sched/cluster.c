#include "sched/cluster.h"

#include <math.h>

#include "sched/mapping.h"

struct map_cost cluster_cost(const struct cluster *cluster, const struct blocks *blocks, const int32_t *old,
			     const int32_t *map)
{
	const struct goal goal = { .cluster = cluster, .traffic_takes_time = true };
	struct mapping mapping = mapping_create(blocks, &goal, old, map);
	struct map_cost cost = mapping_cost(&mapping);

	mapping_free(&mapping);
	return cost;
}

bool map_cost_beats(const struct map_cost *a, const struct map_cost *b, double steps)
{
	if (a->excess_size != b->excess_size)
		return a->excess_size < b->excess_size;
	return map_cost_total(a, steps) < map_cost_total(b, steps) * (1 - MAPPING_ROUNDING);
}

double cluster_even_time(const struct cluster *cluster, const struct blocks *blocks)
{
	double work = blocks_total_work(blocks), size = blocks_total_size(blocks);

	return (double)workers_fill_time(&cluster->workers, work, size > 0 ? (long double)work / size : work);
}

double cluster_time_bound(const struct cluster *cluster, const struct blocks *blocks)
{
	double heaviest = 0, densest = 0;

	for (int32_t block = 0; block < blocks->count; block++) {
		if (blocks->work[block] > heaviest)
			heaviest = blocks->work[block];
		if (blocks->work[block] > densest * blocks->size[block])
			densest = fmin(blocks->work[block] / blocks->size[block], 1e200);
	}
	return fmax(heaviest / workers_top_speed(&cluster->workers),
		    (double)workers_fill_time(&cluster->workers, blocks_total_work(blocks), densest));
}
