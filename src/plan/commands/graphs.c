/* map and rebalance: blocks that talk to their neighbours. */
#include <stdlib.h>

#include "base/progress.h"
#include "commands/command.h"
#include "draw/charts.h"
#include "formats/metis_files.h"
#include "sched/mapping.h"
#include "sched/split.h"
#include "search/problem.h"

struct job {
	const struct request *request;
	struct roster roster;
	struct blocks blocks;
	struct cluster cluster;
	int32_t *old, *map;
	struct problem problem;
	double even_time;
	bool optimal;
};

/* Parts of the old map beyond the workers belong to workers that are leaving: they stay listed, and may hold nothing.
 */
static void add_leaving_workers(struct roster *roster, size_t parts)
{
	const struct workers staying = roster->workers;
	double *speed = NEW(double, parts), top_speed = workers_top_speed(&staying);
	uint64_t *capacity = NEW(uint64_t, parts);
	uint32_t *name = NEW(uint32_t, parts), no_name = (uint32_t)map_add(&roster->names, "", 0);

	cli_note("the old map has %zu parts: ranks from %zu up are emptied", parts, staying.count);
	for (size_t rank = 0; rank < parts; rank++) {
		bool stays = rank < staying.count;

		speed[rank] = stays ? worker_speed(&staying, rank) : top_speed;
		capacity[rank] = stays ? worker_capacity(&staying, rank) : 0;
		name[rank] = stays && roster->name ? roster->name[rank] : no_name;
	}
	roster->workers = (struct workers){ parts, speed, capacity };
	roster->name = name;
}

static int read_job(struct job *job, struct error *e)
{
	const struct request *request = job->request;
	bool has_sizes;
	int32_t parts = 0;

	job->roster = request->roster;
	if (job->roster.workers.count > MAX_GRAPH_WORKERS)
		return error_set(e, "for a graph the limit is %d workers", MAX_GRAPH_WORKERS);
	if (graph_read(&job->blocks, &has_sizes, request->operands[0], e) < 0 ||
	    (request->from && !(job->old = partition_read(request->from, job->blocks.count, &parts, e))))
		return -1;
	job->map = NEW(int32_t, job->blocks.count);
	if ((size_t)parts > job->roster.workers.count)
		add_leaving_workers(&job->roster, parts);
	if (roster_connect(&job->roster, request->throughput, &job->cluster, e) < 0 ||
	    split_check_room((uint64_t)fmin(blocks_total_size(&job->blocks), 1e19),
			     has_sizes ? "units of vertex size" : "units of vertex weight", &job->roster.workers,
			     e) < 0)
		return -1;
	job->problem = (struct problem){ &job->cluster, &job->blocks, job->old, 1, INFINITY, request->seed };
	job->even_time = cluster_even_time(&job->cluster, &job->blocks);
	return 0;
}

/* Each worker's times, in arrays of the caller's.  With `traffic` NULL, `compute` gets the sum. */
static void worker_times(const struct job *job, const int32_t *map, double *compute, double *traffic)
{
	const struct goal goal = { .cluster = &job->cluster, .traffic_takes_time = !traffic };
	struct mapping mapping = mapping_create(&job->blocks, &goal, NULL, map);

	for (int32_t worker = 0; worker < mapping.workers; worker++) {
		compute[worker] = mapping_time(&mapping, worker);
		if (traffic)
			traffic[worker] = mapping.load[worker].traffic_time;
	}
	mapping_free(&mapping);
}

static void draw_job(const struct job *job, double bound)
{
	size_t count = job->roster.workers.count;
	double *compute = NEW(double, 3 * count), *traffic = compute + count, *before = traffic + count;
	const char *title = job->old ? "One step, before and after rebalancing" : "One step of the mapped graph";

	worker_times(job, job->map, compute, traffic);
	if (job->old)
		worker_times(job, job->old, before, NULL);
	draw_bars(job->request->svg,
		  &(struct bar_chart){ title, &job->roster, compute, traffic, job->old ? before : NULL, bound });
	free(compute);
}

static void report_move(const struct job *job, const struct map_cost *cost)
{
	double size = blocks_total_size(&job->blocks), steps = job->request->steps;

	cli_note("moved %.15g of %.15g (%.2f%%), in time %.10g", cost->moved_size, size,
		 size > 0 ? 100 * cost->moved_size / size : 0, cost->migration_time);
	if (isnan(steps))
		return;

	struct map_cost before = problem_cost(&job->problem, job->old);
	double total = map_cost_total(cost, steps), total_before = map_cost_total(&before, steps);

	if (before.excess_size > 0)
		cli_note("total time %.10g; the old map exceeds the capacities", total);
	else if (total < total_before)
		cli_note("total time %.10g, against %.10g with the old map", total, total_before);
	else
		cli_note("total time %.10g; moving does not pay, so the old map is kept", total);
}

static int deliver(const struct job *job, struct error *e)
{
	struct map_cost cost = problem_cost(&job->problem, job->map);
	double bound = cluster_time_bound(&job->cluster, &job->blocks);
	double imbalance = imbalance_of(cost.compute_time, job->even_time);
	const char *verdict = job->optimal ? "there is" : "found";

	if (cost.excess_size > 0 && isfinite(job->problem.compute_limit))
		return error_set(e, "%s no map with a balance of %g within the capacities", verdict,
				 job->request->balance);
	if (cost.excess_size > 0)
		return error_set(e, "%s no map within the capacities: the closest found is over by %.15g", verdict,
				 cost.excess_size);
	if (!problem_is_met(&job->problem, &cost))
		return error_set(e, "%s no map with a balance of %g: the closest found has %.4f", verdict,
				 job->request->balance, imbalance);
	stats_work(job->blocks.count, "blocks");
	stats_phase("write");
	partition_write(job->request->out, job->map, job->blocks.count);
	report_plan(cost.step_time, bound, imbalance, job->optimal);
	cli_note("cut %.15g", blocks_cut(&job->blocks, job->map));
	if (job->old)
		report_move(job, &cost);
	if (job->request->svg)
		draw_job(job, bound);
	return 0;
}

static int plan_map(struct job *job, struct error *e)
{
	return solve_map(&job->problem, job->map, &job->optimal, e);
}

static int plan_for_steps(struct job *job, struct error *e)
{
	(void)e;
	job->problem.steps = job->request->steps;
	if (job->request->method == METHOD_GA)
		solve_genetic(&job->problem, job->map);
	else
		solve_rebalance(&job->problem, job->map, &job->optimal);
	return 0;
}

static int plan_for_balance(struct job *job, struct error *e)
{
	const struct cluster counting_sizes = { .workers = job->cluster.workers, .throughput = 1 };
	double least = imbalance_of(cluster_time_bound(&job->cluster, &job->blocks), job->even_time);

	if (least > job->request->balance * (1 + MAPPING_ROUNDING))
		return error_set(e, "there is no map with a balance of %g: the heaviest block alone makes it %.4f",
				 job->request->balance, least);
	job->problem.compute_limit = job->request->balance * job->even_time;

	/* So few steps that step time only settles ties between maps that move the same size. */
	struct problem problem = job->problem;

	problem.cluster = &counting_sizes;
	problem.steps = 0.5 / (problem.compute_limit + blocks_total_traffic(&job->blocks) + 1);
	solve_balance(&problem, job->map, &job->optimal);
	return 0;
}

static int run(const struct request *request, int (*plan)(struct job *, struct error *), struct error *e)
{
	struct job job = { .request = request };
	int status = read_job(&job, e);

	stats_phase("plan");
	if (status == 0)
		status = plan(&job, e);
	if (status == 0)
		status = deliver(&job, e);
	blocks_free(&job.blocks);
	free(job.old);
	free(job.map);
	return status;
}

int command_map(const struct request *request, struct error *e)
{
	return run(request, plan_map, e);
}

int command_rebalance(const struct request *request, struct error *e)
{
	return run(request, isnan(request->balance) ? plan_for_steps : plan_for_balance, e);
}
