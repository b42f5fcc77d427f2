/* Each solver improves a few starting maps with lib/sched, keeps the best, and polishes it if the graph is small. */
#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/progress.h"
#include "sched/group.h"
#include "sched/rebalance.h"
#include "search/problem.h"

#define PROMISING 1.3 /* refining seldom gains more than this */

static void keep_better(const struct problem *problem, const int32_t *candidate, int32_t *map)
{
	struct map_cost new = problem_cost(problem, candidate), old = problem_cost(problem, map);

	if (map_cost_beats(&new, &old, problem->steps))
		blocks_copy_map(problem->blocks, map, candidate);
}

static bool polish(const struct problem *problem, int32_t *map)
{
	stats_phase("polish");
	anneal(problem, map);
	return search_exhaustively(problem, map);
}

/* The share of the graph that each worker would hold if all finished together. */
static double *fair_shares(const struct problem *problem)
{
	const struct workers *workers = &problem->cluster->workers;
	double size = fmax(1, blocks_total_size(problem->blocks)), time = (double)workers_fill_time(workers, size, 1);
	double *share = NEW(double, workers->count);

	for (size_t rank = 0; rank < workers->count; rank++)
		share[rank] = fmin(time * worker_speed(workers, rank), (double)worker_capacity(workers, rank));
	return share;
}

static void refine(const struct problem *problem, int32_t *map)
{
	stats_phase("refine");
	if (problem->old)
		relabel_for_overlap(problem, map);
	else if (problem->cluster->channel)
		relabel_for_channels(problem, map);
	rebalance_improve(problem->cluster, problem->blocks, problem->steps, problem->old, map);
}

/* Leaves out the slower half of the workers that have a share.  Returns false if there was only one. */
static bool halve_workers(double *share, size_t count)
{
	size_t used = 0;

	for (size_t rank = 0; rank < count; rank++)
		used += share[rank] > 0;
	for (size_t dropped = 0; dropped < used / 2; dropped++) {
		size_t least = count;

		for (size_t rank = 0; rank < count; rank++)
			if (share[rank] > 0 && (least == count || share[rank] <= share[least]))
				least = rank;
		share[least] = 0;
	}
	return used > 1;
}

/* The least step time of the workers that have a share; infinite if they cannot hold the graph. */
static double time_with(const struct problem *problem, const double *share)
{
	const struct workers *workers = &problem->cluster->workers;
	double speed = 0, room = 0;

	for (size_t rank = 0; rank < workers->count; rank++) {
		if (share[rank] > 0) {
			speed += worker_speed(workers, rank);
			room += (double)worker_capacity(workers, rank);
		}
	}
	return room < blocks_total_size(problem->blocks) ? INFINITY : blocks_total_work(problem->blocks) / speed;
}

/* Where talking takes longer than computing, fewer workers may be faster.  Only the most promising map is refined. */
static int try_fewer_workers(const struct problem *problem, double *share, int32_t *map, struct error *e)
{
	int32_t *trial = NEW(int32_t, problem->blocks->count), *best = NULL;
	double time = problem_cost(problem, map).step_time, best_time = PROMISING * time;
	int status = 0;

	while (halve_workers(share, problem->cluster->workers.count) &&
	       time_with(problem, share) < fmin(time, best_time) &&
	       (status = partition_afresh(problem, share, trial, e)) == 0) {
		double trial_time = problem_cost(problem, trial).step_time;

		if (trial_time < best_time) {
			best_time = trial_time;
			best = blocks_copy_map(problem->blocks, best, trial);
		}
	}
	if (best) {
		refine(problem, best);
		keep_better(problem, best, map);
	}
	free(trial);
	free(best);
	return status;
}

static int map_afresh(const struct problem *problem, int32_t *map, struct error *e)
{
	double *share = fair_shares(problem);
	int status = partition_afresh(problem, share, map, e);

	if (status == 0) {
		refine(problem, map);
		status = try_fewer_workers(problem, share, map, e);
	}
	free(share);
	return status;
}

int solve_map(const struct problem *problem, int32_t *map, bool *optimal, struct error *e)
{
	if (map_afresh(problem, map, e) < 0)
		return -1;
	*optimal = polish(problem, map);
	return 0;
}

/* A fresh partition moves a third of the graph or so, and can save at most a part of the traffic's time. */
static bool afresh_could_pay(const struct problem *problem, const int32_t *map)
{
	struct map_cost cost = problem_cost(problem, map);
	double migration_time = blocks_total_size(problem->blocks) / 3 / problem->cluster->throughput;
	double step_time = (cost.step_time + cluster_time_bound(problem->cluster, problem->blocks)) / 2;

	return cost.excess_size > 0 ||
	       migration_time + problem->steps * step_time < map_cost_total(&cost, problem->steps);
}

void solve_rebalance(const struct problem *problem, int32_t *map, bool *optimal)
{
	rebalance(problem->cluster, problem->blocks, problem->steps, problem->old, map);
	if (afresh_could_pay(problem, map)) {
		int32_t *candidate = NEW(int32_t, problem->blocks->count);
		struct error without_metis;

		if (map_afresh(problem, candidate, &without_metis) == 0)
			keep_better(problem, candidate, map);
		free(candidate);
	}
	*optimal = polish(problem, map);
}

/* The last resort when blocks are so large that balance is a packing puzzle: pack, then win back what locality it can.
 */
static void balance_by_packing(const struct problem *problem, int32_t *map)
{
	const struct blocks *blocks = problem->blocks;
	const struct workers *workers = &problem->cluster->workers;
	double *share = fair_shares(problem);
	int32_t *packed = NEW(int32_t, blocks->count);

	for (size_t rank = 0; rank < workers->count; rank++)
		share[rank] = fmax(share[rank], 1e-30);
	group_tasks(blocks->count, blocks->work, &(struct workers){ workers->count, share, NULL }, packed);
	relabel_for_overlap(problem, packed);
	rebalance_within(workers, blocks, problem->compute_limit, problem->old, packed);

	struct map_cost new = problem_cost(problem, packed), old = problem_cost(problem, map);

	if (new.excess_size != old.excess_size ? new.excess_size < old.excess_size
					       : new.compute_time < old.compute_time)
		blocks_copy_map(blocks, map, packed);
	free(packed);
	free(share);
}

void solve_balance(const struct problem *problem, int32_t *map, bool *optimal)
{
	const struct blocks *blocks = problem->blocks;

	blocks_copy_map(blocks, map, problem->old);
	if (!rebalance_within(&problem->cluster->workers, blocks, problem->compute_limit, problem->old, map))
		balance_by_packing(problem, map);
	*optimal = polish(problem, map);
}
