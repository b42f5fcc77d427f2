/* Rebalancing of small random graphs, against every possible map and the formulas written out afresh. */
#include "math/random.h"
#include "sched/rebalance.h"
#include "search/problem.h"
#include "tap.h"

enum { CASES = 150, BLOCKS = 7, WORKERS = 3 };

struct sample {
	double traffic[BLOCKS][BLOCKS], speed[WORKERS], channel[WORKERS][WORKERS];
	uint64_t capacity[WORKERS];
	int32_t old[BLOCKS];
	struct blocks blocks;
	struct cluster cluster;
	struct problem problem;
};

static void draw_graph(struct sample *sample, struct random *random)
{
	int32_t edges = 0;

	sample->blocks = blocks_create(BLOCKS, BLOCKS * BLOCKS);
	for (int32_t a = 0; a < BLOCKS; a++) {
		sample->blocks.work[a] = (double)random_below(random, 50);
		sample->blocks.size[a] = (double)random_below(random, 30);
		sample->old[a] = (int32_t)random_below(random, WORKERS);
		for (int32_t b = 0; b < BLOCKS; b++) {
			if (b > a && random_below(random, 3) == 0)
				sample->traffic[a][b] = sample->traffic[b][a] = (double)random_below(random, 20);
			if (sample->traffic[a][b] > 0) {
				sample->blocks.neighbour[edges] = b;
				sample->blocks.traffic[edges++] = sample->traffic[a][b];
			}
		}
		sample->blocks.first_edge[a + 1] = edges;
	}
}

static void draw(struct sample *sample, uint64_t seed)
{
	struct random random = random_stream(seed, 0);

	*sample = (struct sample){ 0 };
	draw_graph(sample, &random);
	for (int a = 0; a < WORKERS; a++) {
		sample->speed[a] = (double)(1 + random_below(&random, 3));
		sample->capacity[a] = a < (int)(seed % 3) ? 1 + random_below(&random, 60) : CAPACITY_UNLIMITED;
		for (int b = 0; b < a; b++)
			sample->channel[a][b] = sample->channel[b][a] = (double)(1 + random_below(&random, 8));
	}
	sample->cluster = (struct cluster){ { WORKERS, sample->speed, sample->capacity }, 4, sample->channel[0] };
	sample->problem = (struct problem){ &sample->cluster,           &sample->blocks, sample->old,
					    pow(3, (double)(seed % 5)), INFINITY,        1 };
}

/* f + steps x T; infinite if a capacity is exceeded. */
static double objective(const struct sample *sample, const int32_t *map)
{
	double time[WORKERS] = { 0 }, held[WORKERS] = { 0 }, migration = 0, slowest = 0;

	for (int a = 0; a < BLOCKS; a++) {
		held[map[a]] += sample->blocks.size[a];
		if (held[map[a]] > (double)sample->capacity[map[a]])
			return INFINITY;
		if (map[a] != sample->old[a])
			migration += sample->blocks.size[a] / sample->channel[sample->old[a]][map[a]];
		time[map[a]] += sample->blocks.work[a] / sample->speed[map[a]];
		for (int b = 0; b < BLOCKS; b++)
			if (map[a] != map[b])
				time[map[a]] += sample->traffic[a][b] / sample->channel[map[a]][map[b]];
		slowest = fmax(slowest, time[map[a]]);
	}
	return migration + sample->problem.steps * slowest;
}

static double brute_force(const struct sample *sample, int32_t *map, int block)
{
	double best = INFINITY;

	if (block == BLOCKS)
		return objective(sample, map);
	for (map[block] = 0; map[block] < WORKERS; map[block]++)
		best = fmin(best, brute_force(sample, map, block + 1));
	return best;
}

int main(void)
{
	int wrong_costs = 0, wrong_verdicts = 0, missed_optima = 0;
	double library_excess = 0;

	for (uint64_t seed = 0; seed < CASES; seed++) {
		struct sample sample;
		int32_t map[BLOCKS];

		draw(&sample, seed);

		double optimum = brute_force(&sample, map, 0), before = objective(&sample, sample.old);
		bool moves = rebalance(&sample.cluster, &sample.blocks, sample.problem.steps, sample.old, map);
		double after = objective(&sample, map);
		struct map_cost cost = problem_cost(&sample.problem, map);

		wrong_costs += !(fabs(map_cost_total(&cost, sample.problem.steps) - after) <= 1e-12 * after);
		wrong_verdicts += moves ? !(after < before) : after != before;
		library_excess += (after / optimum - 1) / CASES;
		missed_optima +=
			!search_exhaustively(&sample.problem, map) || objective(&sample, map) > optimum * (1 + 1e-12);
		blocks_free(&sample.blocks);
	}
	CHECK(wrong_costs == 0);
	CHECK(wrong_verdicts == 0);
	CHECK(missed_optima == 0);
	CHECK_NEAR(library_excess, 0, 0.1);
	CHECK(rebalance_pays(10, 5, 4, 9) && !rebalance_pays(10, 5, 4, 10));
	return tap_finish();
}
