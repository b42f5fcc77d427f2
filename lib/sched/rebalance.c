/*
 * Both problems come down to fitting a map under a time limit: shed the overload, redraw the borders, and repeat on
 * ever finer graphs.  For f + steps x T the limit is searched for, on the coarsest graph, where a fit is cheap.
 */
#include "sched/rebalance.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "sched/borders.h"
#include "sched/coarsen.h"
#include "sched/shed.h"

#define MAX_LEVELS 40
#define COARSE_BLOCKS_PER_WORKER 64
#define MAX_LIMITS_TRIED 10
#define CLOSE_ENOUGH 5e-4 /* of the step time */
#define EDGE_WORTH 0.3    /* when balancing: a typical cut edge is as bad as moving this many typical blocks */

/* level[0] is the caller's graph. */
struct hierarchy {
	struct level level[MAX_LEVELS];
	int coarsest;
};

static void build_hierarchy(struct hierarchy *hierarchy, const struct goal *goal)
{
	struct level *level = hierarchy->level;
	int32_t workers = (int32_t)goal->cluster->workers.count;
	double max_work = blocks_total_work(&level->blocks) / workers / COARSE_BLOCKS_PER_WORKER;

	while (hierarchy->coarsest + 1 < MAX_LEVELS && coarsen(level, max_work, goal->settled, workers, level + 1))
		level = &hierarchy->level[++hierarchy->coarsest];
}

/* Returns whether every worker is within the goal's limits. */
static bool fit(struct level *level, const struct goal *goal, struct map_cost *cost)
{
	struct mapping mapping = mapping_create(&level->blocks, goal, level->old, level->map);
	bool finest = !level->merged_into;

	shed_overload(&mapping, finest && !goal->settled);
	borders_refine(&mapping);
	*cost = mapping_cost(&mapping);
	blocks_copy_map(&level->blocks, level->map, mapping.map);
	mapping_free(&mapping);
	return cost->excess_size == 0 && cost->step_time <= goal->time_limit * (1 + 2 * MAPPING_ROUNDING);
}

static struct level *uncoarsen(struct hierarchy *hierarchy)
{
	struct level *fine = &hierarchy->level[--hierarchy->coarsest];

	coarsen_undo(fine + 1, fine);
	return fine;
}

/* The best map so far, on one level. */
struct incumbent {
	struct level *level;
	struct goal goal;
	struct map_cost cost;
	double steps;
};

/* Fits `start` under the limit, and keeps the result if it is better.  Returns whether it was. */
static bool challenge(struct incumbent *best, const int32_t *start, double time_limit)
{
	struct level trial = *best->level;
	struct goal goal = best->goal;
	struct map_cost cost;

	goal.time_limit = time_limit;
	trial.map = blocks_copy_map(&trial.blocks, NULL, start);
	fit(&trial, &goal, &cost);

	bool won = map_cost_beats(&cost, &best->cost, best->steps);

	if (won) {
		blocks_copy_map(&trial.blocks, best->level->map, trial.map);
		best->goal = goal;
		best->cost = cost;
	}
	free(trial.map);
	return won;
}

/* The step time if the work and the present traffic could be spread evenly. */
static double even_time(const struct incumbent *best, double bound)
{
	struct mapping mapping = mapping_create(&best->level->blocks, &best->goal, NULL, best->level->map);
	double busy = 0;

	for (int32_t worker = 0; worker < mapping.workers; worker++)
		busy += mapping_time(&mapping, worker) * mapping_speed(&mapping, worker);
	mapping_free(&mapping);
	return fmax(bound, busy / workers_total_speed(&best->goal.cluster->workers));
}

/* Tries ever tighter limits, each from the same start, so that the overload leaves in few, large pieces. */
static void search_limit(struct incumbent *best, double bound)
{
	if (best->cost.excess_size > 0)
		challenge(best, best->level->map, INFINITY);

	int32_t *start = blocks_copy_map(&best->level->blocks, NULL, best->level->map);
	double even = even_time(best, bound), gap = best->cost.step_time - even;

	for (int tried = 0, lost = 0; tried < MAX_LIMITS_TRIED && lost < 2 && gap > CLOSE_ENOUGH * even; tried++) {
		gap *= 0.4;
		lost = challenge(best, start, even + gap) ? 0 : lost + 1;
	}
	free(start);
}

/* Lowers the limit from the best map onward, in steps that shrink when they fail. */
static void tighten(struct incumbent *best, double bound)
{
	double share = 0.6, even = even_time(best, bound);

	for (int tried = 0; tried < MAX_LIMITS_TRIED && share > 0.05; tried++) {
		double time = best->cost.step_time, gap = fmax(time - even, 0.1 * (time - bound));

		if (!challenge(best, best->level->map, time - share * gap))
			share /= 3;
		else if (time - best->cost.step_time < CLOSE_ENOUGH * time)
			break;
		else
			even = even_time(best, bound);
	}
}

static void improve_on_all_levels(struct hierarchy *hierarchy, struct incumbent *best, double bound)
{
	build_hierarchy(hierarchy, &best->goal);
	best->level = &hierarchy->level[hierarchy->coarsest];
	search_limit(best, bound);
	while (hierarchy->coarsest > 0) {
		best->level = uncoarsen(hierarchy);
		challenge(best, best->level->map, fmin(best->goal.time_limit, best->cost.step_time));
	}
	if (best->cost.excess_size > 0)
		search_limit(best, bound);
	tighten(best, bound);
}

bool rebalance_improve(const struct cluster *cluster, const struct blocks *blocks, double steps, const int32_t *old,
		       int32_t *map)
{
	int32_t *old_copy = old ? blocks_copy_map(blocks, NULL, old) : NULL;
	struct hierarchy hierarchy = { .level[0] = { .blocks = *blocks, .map = map, .old = old_copy } };
	struct map_cost before = cluster_cost(cluster, blocks, old, map);
	struct incumbent best = { .cost = before, .steps = steps };

	/* A cut edge delays two workers, and so the mean step by 2 / count of its time. */
	best.goal = (struct goal){
		.cluster = cluster,
		.time_limit = INFINITY,
		.traffic_price = 2 * steps / (double)cluster->workers.count,
		.traffic_takes_time = true,
	};
	improve_on_all_levels(&hierarchy, &best, cluster_time_bound(cluster, blocks));
	free(old_copy);
	return map_cost_beats(&best.cost, &before, steps);
}

bool rebalance(const struct cluster *cluster, const struct blocks *blocks, double steps, const int32_t *old,
	       int32_t *map)
{
	return rebalance_improve(cluster, blocks, steps, old, blocks_copy_map(blocks, map, old));
}

/* By worker: whether it is within the limits and has exactly its old blocks.  */
static bool *find_settled(const struct level *level, const struct goal *goal)
{
	struct mapping mapping = mapping_create(&level->blocks, goal, NULL, level->map);
	bool *settled = alloc(mapping.workers, sizeof *settled);

	for (int32_t worker = 0; worker < mapping.workers; worker++)
		settled[worker] = !mapping_overloaded(&mapping, worker);
	for (int32_t block = 0; block < level->blocks.count; block++)
		if (level->map[block] != level->old[block])
			settled[level->old[block]] = false;
	mapping_free(&mapping);
	return settled;
}

static double edge_worth(const struct blocks *blocks)
{
	double traffic = blocks_total_traffic(blocks), edges = blocks->first_edge[blocks->count] / 2.0;

	return traffic > 0 ? EDGE_WORTH * (blocks_total_size(blocks) / blocks->count) / (traffic / edges) : 0;
}

bool rebalance_within(const struct workers *workers, const struct blocks *blocks, double time_limit, const int32_t *old,
		      int32_t *map)
{
	const struct cluster cluster = { .workers = *workers, .throughput = 1 };
	struct goal goal = { .cluster = &cluster, .time_limit = time_limit, .traffic_price = edge_worth(blocks) };
	int32_t *old_copy = blocks_copy_map(blocks, NULL, old);
	struct hierarchy hierarchy = { .level[0] = { .blocks = *blocks, .map = map, .old = old_copy } };
	bool *settled = find_settled(hierarchy.level, &goal);
	struct map_cost cost;

	/* Only overloaded workers need give anything up, unless their blocks are too large for the gaps elsewhere. */
	goal.settled = settled;
	build_hierarchy(&hierarchy, &goal);

	bool within = fit(&hierarchy.level[hierarchy.coarsest], &goal, &cost);

	while (hierarchy.coarsest > 0)
		within = fit(uncoarsen(&hierarchy), &goal, &cost);
	goal.settled = NULL;
	for (int tried = 0; !within && tried < MAX_LIMITS_TRIED; tried++)
		within = fit(hierarchy.level, &goal, &cost);
	free(settled);
	free(old_copy);
	return within;
}
