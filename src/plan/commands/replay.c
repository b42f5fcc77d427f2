/* replay: a record of loads, run under one map and under the rebalancing rule. */
#include <stdlib.h>
#include <string.h>

#include "base/progress.h"
#include "commands/command.h"
#include "draw/charts.h"
#include "formats/loads.h"
#include "formats/metis_files.h"
#include "sched/rebalance.h"
#include "search/problem.h"

/* The rows of the record that share a time. */
struct period {
	const struct block_load *first, *end;
	double steps;
};

struct replay {
	const struct request *request;
	struct blocks blocks; /* with the loads of one period at a time */
	bool has_sizes;
	double *graph_size;
	load_record record;
	ARRAY(struct period) periods;
	struct cluster cluster;
};

struct outcome {
	double static_time, adaptive_time, migration_time, bound, compute_time, even_time;
	size_t migrations;
	double *t, *static_step, *adaptive_step, *bound_step; /* by period */
};

/* A period lasts until the next begins, and the last as long as the one before it. */
static void find_periods(struct replay *replay)
{
	const struct block_load *end = replay->record.items + replay->record.count;
	double steps = 1;

	for (const struct block_load *first = replay->record.items, *next = first; first < end; first = next) {
		while (next < end && next->t == first->t)
			next++;
		if (!isnan(replay->request->steps))
			steps = replay->request->steps;
		else if (next < end)
			steps = next->t - first->t;
		PUSH(&replay->periods, (struct period){ first, next, steps });
	}
}

static void clear_loads(struct replay *replay)
{
	for (int32_t block = 0; block < replay->blocks.count; block++) {
		replay->blocks.work[block] = 0;
		replay->blocks.size[block] = replay->has_sizes ? replay->graph_size[block] : 0;
	}
}

static void add_loads(struct replay *replay, const struct period *period, double share)
{
	for (const struct block_load *load = period->first; load < period->end; load++) {
		double usual = replay->has_sizes ? replay->graph_size[load->block] : 0;

		replay->blocks.work[load->block] += share * load->work;
		if (!isnan(load->size))
			replay->blocks.size[load->block] += share * (load->size - usual);
		else if (!replay->has_sizes)
			replay->blocks.size[load->block] += share * load->work;
	}
}

static void enter_period(struct replay *replay, size_t period)
{
	clear_loads(replay);
	add_loads(replay, &replay->periods.items[period], 1);
}

/* Unless the user gives one, the static map is a strong one: it is made for the record's mean loads. */
static int32_t *static_map(struct replay *replay, struct error *e)
{
	const struct problem problem = { &replay->cluster, &replay->blocks, NULL, 1, INFINITY, replay->request->seed };
	int32_t *map = NULL, parts = 0;
	double steps = 0;
	bool optimal;

	if (replay->request->from) {
		map = partition_read(replay->request->from, replay->blocks.count, &parts, e);
		if (!map || (size_t)parts <= replay->cluster.workers.count)
			return map;
		error_set(e, "%s has %d parts, more than the %zu workers", replay->request->from, parts,
			  replay->cluster.workers.count);
	} else {
		clear_loads(replay);
		for (size_t i = 0; i < replay->periods.count; i++)
			steps += replay->periods.items[i].steps;
		for (size_t i = 0; i < replay->periods.count; i++)
			add_loads(replay, &replay->periods.items[i], replay->periods.items[i].steps / steps);
		map = NEW(int32_t, replay->blocks.count);
		if (solve_map(&problem, map, &optimal, e) == 0)
			return map;
	}
	free(map);
	return NULL;
}

static void play_period(struct replay *replay, size_t i, const int32_t *fixed, int32_t *map, struct outcome *outcome)
{
	const struct cluster *cluster = &replay->cluster;
	const struct blocks *blocks = &replay->blocks;
	double steps = replay->periods.items[i].steps;
	int32_t *old = blocks_copy_map(blocks, NULL, map);

	if (!replay->request->lag)
		enter_period(replay, i);
	if (!replay->request->lag || i > 0)
		outcome->migrations += rebalance(cluster, blocks, steps, old, map);
	enter_period(replay, i);

	struct map_cost cost = cluster_cost(cluster, blocks, old, map);

	outcome->t[i] = replay->periods.items[i].first->t;
	outcome->static_step[i] = cluster_cost(cluster, blocks, NULL, fixed).step_time;
	outcome->adaptive_step[i] = cost.step_time + cost.migration_time / steps;
	outcome->bound_step[i] = cluster_time_bound(cluster, blocks);
	outcome->static_time += steps * outcome->static_step[i];
	outcome->adaptive_time += map_cost_total(&cost, steps);
	outcome->migration_time += cost.migration_time;
	outcome->bound += steps * outcome->bound_step[i];
	outcome->compute_time += steps * cost.compute_time;
	outcome->even_time += steps * cluster_even_time(cluster, blocks);
	free(old);
}

static void report(const struct replay *replay, const struct outcome *outcome, FILE *svg)
{
	double gain = outcome->static_time > 0 ? 1 - outcome->adaptive_time / outcome->static_time : 0;
	char *title = alloc_printf("Simulated on %zu workers: adapting saves %.1f%%", replay->cluster.workers.count,
				   100 * gain);

	fprintf(replay->request->out, "%zu\t%.10g\t%.10g\t%.2f\t%zu\t%.10g\t%.10g\n", replay->cluster.workers.count,
		outcome->static_time, outcome->adaptive_time, 100 * gain, outcome->migrations, outcome->migration_time,
		outcome->bound);
	report_plan(outcome->adaptive_time, outcome->bound, imbalance_of(outcome->compute_time, outcome->even_time),
		    false);
	if (svg)
		draw_curves(svg, &(struct curve_chart){
					 .title = title,
					 .x_label = "t",
					 .y_label = "time per step",
					 .points = replay->periods.count,
					 .x = outcome->t,
					 .curve = { { "adaptive, with migration", outcome->adaptive_step },
						    { "static", outcome->static_step },
						    { "lower bound", outcome->bound_step } },
				 });
	free(title);
}

static int play(struct replay *replay, const struct roster *roster, FILE *svg, struct error *e)
{
	if (roster->workers.count > MAX_GRAPH_WORKERS)
		return error_set(e, "for a graph the limit is %d workers", MAX_GRAPH_WORKERS);
	if (roster_connect(roster, replay->request->throughput, &replay->cluster, e) < 0)
		return -1;

	int32_t *fixed = static_map(replay, e);

	if (!fixed)
		return -1;

	size_t periods = replay->periods.count;
	int32_t *map = blocks_copy_map(&replay->blocks, NULL, fixed);
	double *series = NEW(double, 4 * periods);
	struct outcome outcome = { .t = series,
				   .static_step = series + periods,
				   .adaptive_step = series + 2 * periods,
				   .bound_step = series + 3 * periods };

	stats_phase("replay");
	progress_start("periods", (double)periods);
	for (size_t i = 0; i < periods; i++) {
		play_period(replay, i, fixed, map, &outcome);
		progress_add(1);
	}
	progress_end();
	stats_work((double)periods, "periods");
	report(replay, &outcome, svg);
	free(series);
	free(map);
	free(fixed);
	return 0;
}

static int play_all(struct replay *replay, struct error *e)
{
	const struct request *request = replay->request;
	size_t runs = request->worker_counts.count;

	find_periods(replay);
	fputs("workers\tstatic\tadaptive\tgain_percent\tmigrations\tmigration_time\tbound\n", request->out);
	if (runs == 0)
		return play(replay, &request->roster, request->svg, e);
	for (size_t run = 0; run < runs; run++) {
		const struct roster equal = { .workers.count = request->worker_counts.items[run] };

		if (play(replay, &equal, run + 1 == runs ? request->svg : NULL, e) < 0)
			return -1;
	}
	return 0;
}

int command_replay(const struct request *request, struct error *e)
{
	struct replay replay = { .request = request };

	if (request->roster.workers.capacity)
		return error_set(e, "replay takes no capacities: a static map cannot keep to them as sizes change");
	if (graph_read(&replay.blocks, &replay.has_sizes, request->operands[1], e) < 0)
		return -1;
	replay.graph_size = alloc_copy(replay.blocks.size, replay.blocks.count, sizeof(double));

	int status = loads_read(&replay.record, request->operands[0], replay.blocks.count, e);

	if (status == 0)
		status = play_all(&replay, e);
	blocks_free(&replay.blocks);
	free(replay.graph_size);
	free(replay.record.items);
	free(replay.periods.items);
	return status;
}
