/* predict: two published models of run time over the number of workers. */
#include <stdlib.h>
#include <string.h>

#include "base/params.h"
#include "commands/command.h"
#include "draw/charts.h"

#define MOST_WORKERS_SHOWN 1024

/* Both formulas have the form  serial + tasks x task / workers + overhead. */
struct run {
	double serial_s, tasks, task_s, overhead_s;
};

/* Ivanovic, Stojanovic, Simic et al., WoBinGO; the defaults are a row of their table 2. */
static const struct param farm_params[] = {
	PARAM(struct run, tasks, "tasks", "", 5000, 1, 1e30, "number of tasks, n"),
	PARAM(struct run, task_s, "task", "s", 10, 1e-30, 1e30, "length of one task, t"),
	PARAM(struct run, serial_s, "serial", "s", 0.2, 0, 1e30, "the part that is not shared, L"),
	PARAM(struct run, overhead_s, "overhead", "s", 115, 0, 1e30, "what farming adds to the whole run, O"),
	{ 0 },
};

struct mesh {
	double nodes, flops, steps, peak_flops_per_s, efficiency, overhead_s;
};

/* Chai et al. 2013, formula 3, which has no overhead; the defaults are their BG case on Tesla M2050s. */
static const struct param mesh_params[] = {
	PARAM(struct mesh, nodes, "nodes", "", 501.0 * 501 * 101, 1, 1e30, "nodes of the mesh"),
	PARAM(struct mesh, flops, "flops", "", 2956, 1e-30, 1e30, "operations per node and step"),
	PARAM(struct mesh, steps, "steps", "", 100, 1, 1e30, "time steps"),
	PARAM(struct mesh, peak_flops_per_s, "peak", "flop/s", 515e9, 1e-30, 1e30, "peak rate of one worker"),
	PARAM(struct mesh, efficiency, "efficiency", "", 0.08, 1e-30, 1, "share of the peak that is reached, R"),
	PARAM(struct mesh, overhead_s, "overhead", "s", 0, 0, 1e30, "what communication adds to the whole run"),
	{ 0 },
};

/* A mesh's tasks are its steps. */
static int describe_run(const struct request *request, struct run *run, struct error *e)
{
	const char *model = request->operands[0] ? request->operands[0] : "farm";
	struct mesh mesh;

	if (strcmp(model, "farm") == 0) {
		params_reset(farm_params, run);
		return params_apply(farm_params, run, &request->sets, NULL, e);
	}
	if (strcmp(model, "mesh") != 0)
		cli_usage("predict knows the models farm and mesh, not \"%s\"", model);
	params_reset(mesh_params, &mesh);
	if (params_apply(mesh_params, &mesh, &request->sets, NULL, e) < 0)
		return -1;
	*run = (struct run){
		.tasks = mesh.steps,
		.task_s = mesh.nodes * mesh.flops / (mesh.peak_flops_per_s * mesh.efficiency),
		.overhead_s = mesh.overhead_s,
	};
	return 0;
}

static double even_time_s(const struct run *run, double workers)
{
	return run->serial_s + run->tasks * run->task_s / workers;
}

/* Prints a row and returns its speed-up.  One worker never wins the overhead back. */
static double predict(FILE *out, const struct run *run, double workers)
{
	double time_s = even_time_s(run, workers) + run->overhead_s, speedup = even_time_s(run, 1) / time_s;
	double break_even_s = workers > 1 ? workers * run->overhead_s / (run->tasks * (workers - 1)) : INFINITY;

	fprintf(out, "%.0f\t%.6g\t%.6g\t%.4g\t%.6g\n", workers, time_s, speedup, speedup / workers, break_even_s);
	return speedup;
}

int command_predict(const struct request *request, struct error *e)
{
	ARRAY(double) workers = { 0 };
	struct run run;

	if (describe_run(request, &run, e) < 0)
		return -1;
	for (size_t i = 0; i < request->worker_counts.count; i++)
		PUSH(&workers, (double)request->worker_counts.items[i]);
	for (int count = 1; request->worker_counts.count == 0 && count <= MOST_WORKERS_SHOWN; count *= 2)
		PUSH(&workers, count);

	double *speedup = NEW(double, workers.count), even_s = 0;

	fputs("workers\ttime_s\tspeedup\tefficiency\tbreak_even_s\n", request->out);
	for (size_t i = 0; i < workers.count; i++) {
		speedup[i] = predict(request->out, &run, workers.items[i]);
		even_s = even_time_s(&run, workers.items[i]);
	}
	report_plan(even_s + run.overhead_s, even_s, imbalance_of(even_s + run.overhead_s, even_s), false);
	if (request->svg)
		draw_curves(request->svg, &(struct curve_chart){
						  .title = "Predicted speed-up",
						  .x_label = "workers",
						  .y_label = "speed-up",
						  .logarithmic = true,
						  .points = workers.count,
						  .x = workers.items,
						  .curve = { { "predicted", speedup }, { "ideal", workers.items } },
					  });
	free(speedup);
	free(workers.items);
	return 0;
}
