#include "base/progress.h"
#include "batch/calibrate.h"
#include "batch/protocol.h"
#include "batch/solve.h"
#include "batch/stepwise.h"
#include "par/ranks.h"
#include "par/threads.h"
#include <stdlib.h>
#include <string.h>

#define SECONDS_PER_STEP 2e-7
#define GPU_WORTHY_STEPS 1e7 /* with fewer, or with few models, the CPU is done before a GPU has started */
enum { GPU_WORTHY_MODELS = 1000 };

static struct huxley_options model = { .refine = 1 };
static struct protocol protocol = { .timeline = { NAN, 1e-3 } };
static const char *models_path, *protocol_text, *plan_path, *output_path, *distribution_path;
static int64_t every = 1, threads;
static int device = DEVICE_AUTO;
static bool last, atp, stepwise, calibrate;

static const struct opt options[] = {
	HUXLEY_OPTIONS(&model),
	OPT_TEXT(0, "models", "TABLE", &models_path, "Drive a model for each row of parameters with the one history."),
	OPT_TEXT(0, "protocol", "NAME[:KEY=VALUE,...]", &protocol_text,
		 "Instead of a history: isometric, twitch, release, force-velocity or load."),
	OPT_REAL(0, "duration", "s", &protocol.timeline.duration_s, 1e-9, 1e6, "How long the protocol lasts."),
	OPT_REAL(0, "dt", "s", &protocol.timeline.dt_s, 1e-9, 1e6, "The protocol's time step."),
	OPT_INTEGER(0, "every", "N", &every, 1, INT64_MAX, "Print every Nth step of each model, and its last."),
	OPT_FLAG(0, "last", &last, "Print only the last step of each model."),
	OPT_FLAG(0, "atp", &atp, "Add the column atp: detachments per site and second."),
	OPT_TEXT(0, "distribution", "FILE", &distribution_path, "Write the final n(x) of each model, with x in nm."),
	OPT_FLAG(0, "stepwise", &stepwise,
		 "Answer each row before reading the next, also when there is a model column."),
	OPT_CHOICE(0, "device", "cpu|gpu|auto", &device,
		   "Where to compute; auto takes a GPU if there is one and the batch is large."),
	OPT_TEXT(0, "plan", "FILE", &plan_path, "Share the models among the ranks as this chunk map says."),
	OPT_FLAG(0, "calibrate", &calibrate,
		 "Print each rank's speed (model steps/s) and capacity (models), for schedplan."),
	OPT_THREADS(&threads),
	OPT_OUTPUT(&output_path),
	{ 0 },
};

static struct study study;
static struct engine engine;
static struct error e;

static void check_usage(const char *history_path)
{
	if (huxley_setup_params(&study.setup, &model, &e))
		cli_usage("%s", e.text);
	if (protocol_text && protocol_parse(&protocol, protocol_text, &e))
		cli_usage("--protocol: %s", e.text);
	if (!!history_path + !!protocol_text + calibrate > 1)
		cli_usage("give one of a history, --protocol and --calibrate");
	if (!protocol_text && (cli_given("duration") || cli_given("dt")))
		cli_usage("--duration and --dt need --protocol: a history has its own times");
	if (stepwise && (protocol_text || calibrate))
		cli_usage("--stepwise needs a history");
	if (distribution_path && !strcmp(distribution_path, output_path ? output_path : "-"))
		cli_usage("--distribution needs a file of its own");
}

static void start_engine(enum device_wish wish, double steps)
{
	stats_phase("start");
	if (ranks_agree(engine_open(&engine, &study.setup.curves, wish,
				    threads_choose(threads, steps * SECONDS_PER_STEP), &e),
			&e))
		cli_die(&e);
	int64_t gpus = engine.device.gpu;
	char *name = engine_name(&engine);

	ranks_reduce_integers(&gpus, 1, RANKS_SUM);
	if (device == DEVICE_AUTO && rank_count() > 1)
		cli_note("using %d CPU and %d GPU ranks", rank_count() - (int)gpus, (int)gpus);
	else if (device == DEVICE_AUTO)
		cli_note("using the %s", name);
	free(name);
}

static struct output *open_on_first_rank(const char *path)
{
	struct output *output = NULL;

	if (ranks_agree(rank_self() == 0 && !(output = output_open(path, OUTPUT_TEXT, &e)) ? -1 : 0, &e))
		cli_die(&e);
	return output;
}

static void commit(struct output *output)
{
	if (output && output_commit(output, &e))
		cli_die(&e);
}

static void run_calibration(void)
{
	start_engine(device, INFINITY);
	struct output *output = open_on_first_rank(output_path);

	if (calibrate_print(&engine, study.laws.items, output ? output->file : NULL, &e))
		cli_die(&e);
	commit(output);
}

static void run_batch(void)
{
	bool steady = protocol_text && protocol.kind == PROTOCOL_FORCE_VELOCITY;
	bool small = study_case_count(&study) < GPU_WORTHY_MODELS || study_steps(&study) < GPU_WORTHY_STEPS;
	struct solve_request request = {
		.columns = { .time = !steady, .drive = protocol_text && !steady, .atp = atp },
		.every = last || steady ? INT64_MAX : every,
		.distributions = distribution_path,
	};
	struct chunkmap map;

	start_engine(device == DEVICE_AUTO && small ? DEVICE_CPU : device, study_steps(&study));
	if (plan_path ? chunkmap_read(&map, plan_path, study_case_count(&study), rank_count(), &e)
		      : calibrate_share(&map, &study, &engine, &e))
		cli_die(&e);
	request.output[TABLE_OF_ANSWERS] = open_on_first_rank(output_path);
	request.output[TABLE_OF_DISTRIBUTIONS] = distribution_path ? open_on_first_rank(distribution_path) : NULL;
	if (solve_study(&study, &engine, &map, &request, &e))
		cli_die(&e);
	for (int kind = 0; kind < TABLE_KINDS; kind++)
		commit(request.output[kind]);
	chunkmap_free(&map);
}

static void run_stepwise(struct table *history)
{
	start_engine(DEVICE_CPU, 0);
	struct output *output = open_on_first_rank(output_path);

	stats_phase("solve");
	if (stepwise_answer(&study, history, atp, output->file, &e))
		cli_die(&e);
	commit(output);
}

static void run_history(const char *path)
{
	bool needs_batch = models_path || every > 1 || last || distribution_path || plan_path || device == DEVICE_GPU ||
			   rank_count() > 1;
	struct table *history = history_open(path, &e);

	if (!history)
		cli_die(&e);
	stepwise |= table_has(history, HISTORY_TRIAL);
	if (stepwise && needs_batch)
		cli_usage(
			"answering row by row takes one CPU rank, and none of --models, --every, --last, --distribution and --plan");
	if (models_path && table_has(history, HISTORY_MODEL))
		cli_usage("--models needs one history for all, but this one has a model column");
	if (stepwise || (!needs_batch && !table_has(history, HISTORY_MODEL)))
		run_stepwise(history);
	else if (study_read_histories(&study, history, &e))
		cli_die(&e);
	else
		run_batch();
	table_close(history);
}

int main(int argc, char **argv)
{
	const struct cli cli = { .summary = "solve batches of Huxley cross-bridge models",
				 .operands = "[HISTORY]",
				 .options = options,
				 .max_operands = 1 };

	ranks_start(&argc, &argv);
	const char *history_path = cli_parse(&cli, argc, argv)[0];

	check_usage(history_path);
	stats_phase("read");
	if (huxley_setup_tables(&study.setup, &model, &e) || study_read_models(&study, models_path, &e))
		cli_die(&e);
	if (calibrate) {
		run_calibration();
	} else if (protocol_text) {
		threads_choose(threads, study.laws.count * timeline_steps(protocol.timeline) * SECONDS_PER_STEP);
		if (protocol_apply(&protocol, &study, &e))
			cli_die(&e);
		run_batch();
	} else {
		run_history(history_path);
	}
	return cli_finish();
}
