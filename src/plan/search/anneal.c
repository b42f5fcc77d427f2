/* Simulated annealing on the exact objective, for graphs so small that each block matters. */
#include "math/random.h"
#include "sched/mapping.h"
#include "search/problem.h"

#define MAX_BLOCKS 2000
#define TRIALS_PER_BLOCK 1000
#define EFFORT 3e7      /* edges and workers looked at */
#define COOLING 100     /* the first temperature over the last */
#define MEAN_WEIGHT 0.3 /* most moves leave the slowest worker alone; the others' times give them a direction */

/* First temperatures, in shares of the objective per block.  Each run starts from the best map so far. */
static const double heats[] = { 2, 0.5, 0.1 };

struct annealing {
	const struct problem *problem;
	struct mapping mapping;
	struct random random;
	double block_price;    /* what one block typically adds to the energy */
	double overwork_price; /* the search may pass the compute limit, at this price for each unit of work */
};

static int32_t below(struct annealing *annealing, int32_t count)
{
	return (int32_t)random_below(&annealing->random, count);
}

static double energy(const struct annealing *annealing, const struct map_cost *cost)
{
	const struct mapping *mapping = &annealing->mapping;
	double squares = 0, overwork = 0;

	for (int32_t worker = 0; worker < mapping->workers; worker++) {
		double time = mapping_time(mapping, worker);
		double over =
			mapping->load[worker].work - annealing->problem->compute_limit * mapping_speed(mapping, worker);

		squares += time * time;
		overwork += over > 0 ? over : 0;
	}

	double mean = sqrt(squares / mapping->workers);

	return cost->migration_time + annealing->overwork_price * overwork +
	       annealing->problem->steps * (cost->step_time + MEAN_WEIGHT * (mean - cost->step_time));
}

static int32_t block_of(struct annealing *annealing, int32_t worker)
{
	const struct worker_load *load = &annealing->mapping.load[worker];
	int32_t block = load->first_block;

	for (int32_t skip = below(annealing, load->blocks); skip > 0; skip--)
		block = annealing->mapping.next_block[block];
	return block;
}

/* Mostly a neighbour's worker; sometimes the block's old one, or any. */
static int32_t destination(struct annealing *annealing, int32_t block)
{
	const struct mapping *mapping = &annealing->mapping;
	const int32_t *first_edge = &mapping->blocks->first_edge[block];
	int32_t degree = first_edge[1] - first_edge[0], choice = below(annealing, 8);

	if (choice == 0 && mapping->old)
		return mapping->old[block];
	if (choice == 1 || degree == 0)
		return below(annealing, mapping->workers);
	return mapping->map[mapping->blocks->neighbour[first_edge[0] + below(annealing, degree)]];
}

/* Moves a block and, half of the time, another one out of its way.  Returns whether anything moved. */
static bool propose(struct annealing *annealing)
{
	struct mapping *mapping = &annealing->mapping;
	int32_t block = below(annealing, mapping->blocks->count);
	int32_t from = mapping->map[block], to = destination(annealing, block);

	if (to == from)
		return false;
	mapping->journal.count = 0;
	if (mapping->load[to].blocks > 0 && below(annealing, 2)) {
		int32_t other = block_of(annealing, to), onward = destination(annealing, other);

		mapping_move(mapping, other, onward == to ? from : onward);
	}
	mapping_move(mapping, block, to);
	return true;
}

static void cool(struct annealing *annealing, double trials, double heat, int32_t *best_map)
{
	const struct problem *problem = annealing->problem;
	struct mapping *mapping = &annealing->mapping;
	struct map_cost best = mapping_cost(mapping);
	double now = energy(annealing, &best), factor = pow(COOLING, -1 / trials);
	double temperature = heat * annealing->block_price;

	for (long trial = 0; trial < (long)trials; trial++) {
		temperature *= factor;
		if (!propose(annealing))
			continue;

		struct map_cost cost = mapping_cost(mapping);
		double next = energy(annealing, &cost);

		if (cost.excess_size > best.excess_size ||
		    next - now > temperature * random_exponential(&annealing->random)) {
			mapping_undo(mapping, 0);
			continue;
		}
		now = next;
		if (problem_is_met(problem, &cost) &&
		    (!problem_is_met(problem, &best) || map_cost_beats(&cost, &best, problem->steps))) {
			best = cost;
			blocks_copy_map(problem->blocks, best_map, mapping->map);
		}
	}
}

void anneal(const struct problem *problem, int32_t *map)
{
	const struct blocks *blocks = problem->blocks;

	if (blocks->count > MAX_BLOCKS)
		return;

	const struct goal goal = { .cluster = problem->cluster, .traffic_takes_time = true };
	struct annealing annealing = { .problem = problem, .random = random_stream(problem->seed, 0) };
	double degree = (double)blocks->first_edge[blocks->count] / blocks->count;
	double effort_per_trial = 20 + 4 * degree + 3 * (double)problem->cluster->workers.count;

	if (isinf(problem->compute_limit)) {
		struct map_cost cost = problem_cost(problem, map);

		annealing.block_price = map_cost_total(&cost, problem->steps) / blocks->count;
	} else {
		annealing.block_price = 0.25 * blocks_total_size(blocks) / blocks->count;
		annealing.overwork_price = 4 * blocks_total_size(blocks) / (blocks_total_work(blocks) + 1);
	}
	for (size_t run = 0; run < COUNT_OF(heats); run++) {
		annealing.mapping = mapping_create(blocks, &goal, problem->old, map);
		cool(&annealing, fmin(TRIALS_PER_BLOCK * blocks->count, EFFORT / effort_per_trial), heats[run], map);
		mapping_free(&annealing.mapping);
	}
}
