/*
 * The genetic algorithm of Nasonov et al. 2018, with its published settings.  They leave the encoding and operators
 * open.  Here a gene is a block's worker, the first generation descends from the old map, crossover cuts at two points,
 * a mutation moves a block off the slowest worker, and the best map always survives.
 */
#include <stdlib.h>
#include <string.h>

#include "base/progress.h"
#include "math/random.h"
#include "sched/coarsen.h"
#include "sched/mapping.h"
#include "search/problem.h"

#define POPULATION 100
#define GENERATIONS 300
#define MUTATION_RATE 0.7
#define CROSSOVER_RATE 0.3
#define MAX_GENES 2000 /* a larger graph is coarsened: one block at a time would get nowhere in 300 generations */

struct individual {
	int32_t *map;
	struct map_cost cost;
};

struct evolution {
	const struct problem *problem;
	struct goal goal;
	struct random random;
	struct individual parent[POPULATION], child[POPULATION];
	double wheel[POPULATION]; /* the running sum of the parents' fitness */
};

static int32_t below(struct evolution *evolution, int32_t count)
{
	return (int32_t)random_below(&evolution->random, count);
}

/* Mostly a worker that holds too much, or else the slowest. */
static int32_t giver(struct evolution *evolution, const struct mapping *mapping)
{
	if (below(evolution, 4) == 0)
		return mapping->map[below(evolution, mapping->blocks->count)];
	for (int32_t worker = 0; worker < mapping->workers; worker++)
		if (mapping_oversize(mapping, worker) > 0)
			return worker;
	return mapping_slowest(mapping);
}

/* Moves one of the giver's blocks: across a random edge of its border or, a quarter of the time, anywhere. */
static void mutate(struct evolution *evolution, struct mapping *mapping)
{
	const struct blocks *blocks = mapping->blocks;
	int32_t from = giver(evolution, mapping), moved = MAPPING_END, to = below(evolution, mapping->workers),
		seen = 0;
	bool anywhere = below(evolution, 4) == 0 || mapping->load[from].traffic_time == 0;

	for (int32_t block = mapping->load[from].first_block; block != MAPPING_END;
	     block = mapping->next_block[block]) {
		if (anywhere && below(evolution, ++seen) == 0)
			moved = block;
		for (int32_t edge = blocks->first_edge[block]; !anywhere && edge < blocks->first_edge[block + 1];
		     edge++) {
			if (mapping->map[blocks->neighbour[edge]] != from && below(evolution, ++seen) == 0) {
				moved = block;
				to = mapping->map[blocks->neighbour[edge]];
			}
		}
	}
	if (moved != MAPPING_END)
		mapping_move(mapping, moved, to);
}

static void mutate_and_evaluate(struct evolution *evolution, struct individual *individual, int mutations)
{
	const struct problem *problem = evolution->problem;
	struct mapping mapping = mapping_create(problem->blocks, &evolution->goal, problem->old, individual->map);

	for (int i = 0; i < mutations; i++)
		mutate(evolution, &mapping);
	blocks_copy_map(problem->blocks, individual->map, mapping.map);
	individual->cost = mapping_cost(&mapping);
	mapping_free(&mapping);
}

static const struct individual *best_parent(const struct evolution *evolution)
{
	const struct individual *best = evolution->parent;

	for (int i = 1; i < POPULATION; i++)
		if (map_cost_beats(&evolution->parent[i].cost, &best->cost, evolution->problem->steps))
			best = &evolution->parent[i];
	return best;
}

/* Fitness is how far a map's cost lies below the worst; while none fits the capacities, the cost is the excess. */
static void build_wheel(struct evolution *evolution)
{
	bool any_fits = best_parent(evolution)->cost.excess_size == 0;
	double cost[POPULATION], worst = 0, sum = 0;

	for (int i = 0; i < POPULATION; i++) {
		const struct map_cost *own = &evolution->parent[i].cost;

		cost[i] = any_fits ? map_cost_total(own, evolution->problem->steps) : own->excess_size;
		worst = fmax(worst, cost[i]);
	}
	for (int i = 0; i < POPULATION; i++) {
		if (!any_fits || evolution->parent[i].cost.excess_size == 0)
			sum += worst * (1 + 1e-9) - cost[i];
		evolution->wheel[i] = sum;
	}
}

static const struct individual *spin_wheel(struct evolution *evolution)
{
	double ball = random_uniform(&evolution->random) * evolution->wheel[POPULATION - 1];
	int i = 0;

	while (i < POPULATION - 1 && evolution->wheel[i] < ball)
		i++;
	return &evolution->parent[i];
}

static void inherit(const struct evolution *evolution, struct individual *child, const struct individual *parent)
{
	blocks_copy_map(evolution->problem->blocks, child->map, parent->map);
	child->cost = parent->cost;
}

static void breed(struct evolution *evolution, struct individual *child)
{
	bool crossed = random_uniform(&evolution->random) < CROSSOVER_RATE;
	bool mutated = random_uniform(&evolution->random) < MUTATION_RATE;

	inherit(evolution, child, spin_wheel(evolution));
	if (crossed) {
		int32_t genes = evolution->problem->blocks->count, first = below(evolution, genes);

		memcpy(child->map + first, spin_wheel(evolution)->map + first,
		       (1 + below(evolution, genes - first)) * sizeof *child->map);
	}
	if (crossed || mutated)
		mutate_and_evaluate(evolution, child, mutated);
}

static void next_generation(struct evolution *evolution)
{
	build_wheel(evolution);
	inherit(evolution, &evolution->child[0], best_parent(evolution));
	for (int i = 1; i < POPULATION; i++)
		breed(evolution, &evolution->child[i]);
	for (int i = 0; i < POPULATION; i++) {
		struct individual retired = evolution->parent[i];

		evolution->parent[i] = evolution->child[i];
		evolution->child[i] = retired;
	}
}

static void evolve(const struct problem *problem, int32_t *map)
{
	struct evolution evolution = {
		.problem = problem,
		.goal = { .cluster = problem->cluster, .traffic_takes_time = true },
		.random = random_stream(problem->seed, 0),
	};

	for (int i = 0; i < POPULATION; i++) {
		evolution.parent[i].map = blocks_copy_map(problem->blocks, NULL, problem->old);
		evolution.child[i].map = NEW(int32_t, problem->blocks->count);
		mutate_and_evaluate(&evolution, &evolution.parent[i], (i * problem->blocks->count + 399) / 400);
	}
	progress_start("generations", GENERATIONS);
	for (int generation = 0; generation < GENERATIONS; generation++) {
		next_generation(&evolution);
		progress_add(1);
	}
	progress_end();
	blocks_copy_map(problem->blocks, map, best_parent(&evolution)->map);
	for (int i = 0; i < POPULATION; i++) {
		free(evolution.parent[i].map);
		free(evolution.child[i].map);
	}
}

static void evolve_level(struct problem problem, struct level *level, double max_work)
{
	struct level coarse;

	if (level->blocks.count > MAX_GENES && coarsen(level, max_work, NULL, 0, &coarse)) {
		evolve_level(problem, &coarse, max_work);
		coarsen_undo(&coarse, level);
		return;
	}
	problem.blocks = &level->blocks;
	problem.old = blocks_copy_map(&level->blocks, NULL, level->map);
	evolve(&problem, level->map);
	free((void *)problem.old);
}

void solve_genetic(const struct problem *problem, int32_t *map)
{
	struct level level = { .blocks = *problem->blocks, .map = blocks_copy_map(problem->blocks, map, problem->old) };

	evolve_level(*problem, &level,
		     blocks_total_work(problem->blocks) / (double)problem->cluster->workers.count / 8);
}
