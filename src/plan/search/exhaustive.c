/* Branch and bound over all maps.  Placing a block only ever adds time, so a partial map bounds its completions. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/heap.h"
#include "search/problem.h"

#define MAX_BLOCKS 24
#define MAX_WORKERS 16
#define EFFORT 3000000 /* blocks placed */
#define UNPLACED (-1)

struct partial {
	double work[MAX_WORKERS], size[MAX_WORKERS], traffic_time[MAX_WORKERS];
	double migration_time;
};

struct search {
	const struct problem *problem;
	int32_t order[MAX_BLOCKS], map[MAX_BLOCKS], *best_map;
	double best_total, total_work, total_speed;
	long effort_left;
};

/* Returns false if the worker cannot take the block. */
static bool place(const struct search *search, struct partial *partial, int32_t block, int32_t worker)
{
	const struct problem *problem = search->problem;
	const struct blocks *blocks = problem->blocks;
	const struct cluster *cluster = problem->cluster;

	partial->work[worker] += blocks->work[block];
	partial->size[worker] += blocks->size[block];
	if (problem->old)
		partial->migration_time += blocks->size[block] * cluster_delay(cluster, problem->old[block], worker);
	for (int32_t edge = blocks->first_edge[block]; edge < blocks->first_edge[block + 1]; edge++) {
		int32_t other = search->map[blocks->neighbour[edge]];

		if (other != UNPLACED) {
			double time = blocks->traffic[edge] * cluster_delay(cluster, worker, other);

			partial->traffic_time[worker] += time;
			partial->traffic_time[other] += time;
		}
	}

	const struct map_cost cost = {
		.compute_time = partial->work[worker] / worker_speed(&cluster->workers, worker),
		.excess_size = fmax(0, cluster_oversize(cluster, worker, 1, partial->size[worker])),
	};

	return problem_is_met(problem, &cost);
}

/* A step lasts as long as the slowest worker so far, and as long as all the work and traffic spread evenly. */
static double least_total(const struct search *search, const struct partial *partial)
{
	const struct workers *workers = &search->problem->cluster->workers;
	double slowest = 0, busy = search->total_work;

	for (size_t worker = 0; worker < workers->count; worker++) {
		double speed = worker_speed(workers, worker);
		double time = partial->work[worker] / speed + partial->traffic_time[worker];

		slowest = time > slowest ? time : slowest;
		busy += partial->traffic_time[worker] * speed;
	}
	return partial->migration_time + search->problem->steps * fmax(slowest, busy / search->total_speed);
}

static void branch(struct search *search, const struct partial *partial, int32_t placed)
{
	const struct problem *problem = search->problem;
	double total = least_total(search, partial);

	if (total >= search->best_total * (1 - 1e-13))
		return;
	if (placed == problem->blocks->count) {
		blocks_copy_map(problem->blocks, search->best_map, search->map);
		search->best_total = total;
		return;
	}

	int32_t block = search->order[placed];

	for (size_t worker = 0; worker < problem->cluster->workers.count && search->effort_left-- > 0; worker++) {
		struct partial next = *partial;

		search->map[block] = (int32_t)worker;
		if (place(search, &next, block, (int32_t)worker))
			branch(search, &next, placed + 1);
	}
	search->map[block] = UNPLACED;
}

bool search_exhaustively(const struct problem *problem, int32_t *map)
{
	const struct blocks *blocks = problem->blocks;

	if (blocks->count > MAX_BLOCKS || problem->cluster->workers.count > MAX_WORKERS)
		return false;

	struct map_cost cost = problem_cost(problem, map);
	struct heap heaviest = { 0 };
	struct search search = {
		.problem = problem,
		.best_map = map,
		.best_total = problem_is_met(problem, &cost) ? map_cost_total(&cost, problem->steps) : INFINITY,
		.total_work = blocks_total_work(blocks),
		.total_speed = workers_total_speed(&problem->cluster->workers),
		.effort_left = EFFORT,
	};

	for (int32_t block = 0; block < blocks->count; block++) {
		search.map[block] = UNPLACED;
		heap_push(&heaviest, -blocks->work[block], block);
	}
	for (int32_t i = 0; i < blocks->count; i++)
		search.order[i] = (int32_t)heap_pop(&heaviest).id;
	heap_free(&heaviest);
	branch(&search, &(struct partial){ 0 }, 0);
	return search.effort_left > 0;
}
