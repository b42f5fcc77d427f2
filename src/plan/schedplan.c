#include <stdlib.h>
#include <string.h>

#include "base/params.h"
#include "base/progress.h"
#include "base/text.h"
#include "commands/command.h"
#include "io/output.h"
#include "task/sweep.h"

struct command {
	const char *name;
	int (*run)(const struct request *, struct error *);
	int operands; /* before WORKERS */
	bool many_counts;
	const char *options; /* those that not every command takes, between blanks */
};

static const struct command commands[] = {
	{ "split", command_split, 1, false, "" },
	{ "group", command_group, 1, false, " contiguous fit sweep sample " },
	{ "map", command_map, 1, false, " throughput " },
	{ "rebalance", command_rebalance, 1, false, " from steps balance method throughput " },
	{ "replay", command_replay, 2, true, " from steps throughput lag " },
	{ "predict", command_predict, 1, true, " set " },
};

static struct request request = { .throughput = "1", .seed = 1, .steps = NAN, .balance = NAN };
static const char *output_path, *svg_path;

static int parse_counts(void *unused, const char *text, struct error *e)
{
	double count[256];
	int counts = parse_reals(text, ',', count, COUNT_OF(count));

	(void)unused;
	request.worker_counts.count = 0;
	for (int i = 0; i < counts && count[i] >= 1 && count[i] <= MAX_WORKERS && count[i] == floor(count[i]); i++)
		PUSH(&request.worker_counts, (size_t)count[i]);
	if (counts < 1 || request.worker_counts.count != (size_t)counts)
		return error_set(e, "must be a whole number from 1 to %d, not \"%s\"", MAX_WORKERS, text);
	return 0;
}

static const struct opt options[] = {
	OPT_CALL('k', "workers", "N", parse_counts, NULL,
		 "Plan for N equal workers, in place of WORKERS; replay and predict take a list, such as 100,200,500."),
	OPT_OUTPUT(&output_path),
	OPT_TEXT(0, "svg", "FILE", &svg_path, "Draw the plan in FILE."),
	OPT_FLAG(0, "contiguous", &request.contiguous, "group: give each worker consecutive tasks."),
	OPT_TEXT(0, "fit", "LOG", &request.fit,
		 "group: estimate the costs of a sweep from the job log of a sample of it."),
	OPT_SWEEP(&request.sweeps),
	OPT_INTEGER(0, "sample", "N", &request.samples, 1, INT64_MAX,
		    "group: the sample's size, if its log is incomplete."),
	OPT_TEXT(0, "from", "OLD.part", &request.from, "rebalance: the present map; replay: the static one."),
	OPT_REAL(0, "steps", "THETA", &request.steps, ABOVE_ZERO, 1e30,
		 "rebalance: the steps for which the new map will hold; replay: the steps in each period."),
	OPT_REAL(0, "balance", "RATIO", &request.balance, 1, 1e30,
		 "rebalance: move the least that brings the imbalance down to RATIO, such as 1.03."),
	OPT_TEXT(0, "throughput", "RATE|FILE", &request.throughput,
		 "Data per unit of time between any two workers, or a table of from, to and throughput."),
	OPT_CHOICE(0, "method", "best|ga", &request.method, "rebalance: ga is the published genetic algorithm."),
	OPT_FLAG(0, "lag", &request.lag, "replay: decide on the loads of the period before."),
	OPT_SET(&request.sets),
	OPT_SEED(&request.seed),
	{ 0 },
};

static const struct cli cli = {
	.summary = "share work among unequal machines, and move it when that pays",
	.operands = "split N WORKERS\n"
		    "group COSTS WORKERS\n"
		    "group --fit LOG --sweep NAME=VALUES... WORKERS\n"
		    "map GRAPH WORKERS\n"
		    "rebalance --from OLD.part --steps THETA|--balance RATIO GRAPH WORKERS\n"
		    "replay LOADS GRAPH WORKERS\n"
		    "predict [farm|mesh]",
	.options = options,
	.min_operands = 1,
	.max_operands = 4,
};

static const struct command *find_command(const char *name)
{
	for (const struct command *command = commands; command < commands + COUNT_OF(commands); command++)
		if (strcmp(command->name, name) == 0)
			return command;
	cli_usage("no command \"%s\": there are split, group, map, rebalance, replay and predict", name);
}

static void refuse_foreign_options(const struct command *command)
{
	for (const struct opt *option = options; option->name; option++) {
		char *word = alloc_printf(" %s ", option->name);

		for (size_t i = 0; i < COUNT_OF(commands); i++)
			if (cli_given(option->name) && strstr(commands[i].options, word) &&
			    !strstr(command->options, word))
				cli_usage("--%s is an option of %s, not of %s", option->name, commands[i].name,
					  command->name);
		free(word);
	}
}

static void check_options(const struct command *command)
{
	refuse_foreign_options(command);
	if (request.worker_counts.count > 1 && !command->many_counts)
		cli_usage("%s takes one number for -k", command->name);
	if (request.fit ? request.sweeps.count == 0 : request.sweeps.count > 0 || request.samples > 0)
		cli_usage("--fit and the sweep's --sweep options go together");
	if (svg_path && strcmp(svg_path, output_path ? output_path : "-") == 0)
		cli_usage("the plan and its picture cannot go to the same place");
	if (command->run != command_rebalance)
		return;
	if (!request.from)
		cli_usage("rebalance needs the present map: --from OLD.part");
	if (isnan(request.steps) == isnan(request.balance))
		cli_usage("rebalance needs either --steps THETA or --balance RATIO");
	if (request.method == METHOD_GA && isnan(request.steps))
		cli_usage("--method ga goes with --steps");
}

/* The path of WORKERS, or NULL.  The last file that a command needs may be left out: it is then stdin. */
static const char *check_operands(const struct command *command, char **operands)
{
	bool needs_table = request.worker_counts.count == 0 && command->run != command_predict;
	int wanted = command->operands - (request.fit != NULL) + needs_table, given = 0;
	int pipes = (request.from && strcmp(request.from, "-") == 0) + (strcmp(request.throughput, "-") == 0);

	for (; operands[given]; given++)
		pipes += strcmp(operands[given], "-") == 0;
	if (given > wanted)
		cli_usage("one operand too many: \"%s\"%s", operands[wanted],
			  request.worker_counts.count ? " (-k takes the place of WORKERS)" : "");
	if (given < wanted - 1 || (given == 0 && command->run == command_split))
		cli_usage("%s needs more operands; see --help", command->name);
	if (pipes + (given < wanted) > 1)
		cli_usage("only one file can be stdin%s",
			  given < wanted && needs_table ? ": give WORKERS or -k N" : "");
	if (!needs_table)
		return NULL;
	return given < wanted ? "-" : operands[wanted - 1];
}

int main(int argc, char **argv)
{
	char **operands = cli_parse(&cli, argc, argv);
	const struct command *command = find_command(operands[0]);
	struct output *out, *svg = NULL;
	struct error e;

	check_options(command);
	request.operands = operands + 1;

	const char *workers_path = check_operands(command, request.operands);

	stats_phase("read");
	if (request.worker_counts.count > 0)
		request.roster.workers.count = request.worker_counts.items[0];
	if ((workers_path && roster_read(&request.roster, workers_path, &e) < 0) ||
	    !(out = output_open(output_path, OUTPUT_TEXT, &e)) ||
	    (svg_path && !(svg = output_open(svg_path, OUTPUT_TEXT, &e))))
		cli_die(&e);
	request.out = out->file;
	request.svg = svg ? svg->file : NULL;
	if (command->run(&request, &e) < 0 || output_commit(out, &e) < 0 || (svg && output_commit(svg, &e) < 0))
		cli_die(&e);
	return cli_finish();
}
