#include "base/progress.h"
#include "flow/generate.h"
#include "flow/read.h"
#include "par/ranks.h"
#include "par/threads.h"
#include "scan/merge.h"
#include "scan/scan.h"

static struct job {
	const char *orders_text, *index, *below, *output;
	struct range orders;
	struct bounds bounds;
	struct shard shard;
	bool max, list, each, summary, merge;
	int64_t top, threads;
	char **paths;
} job;

static const struct opt options[] = {
	OPT_TEXT('n', "order", "N|N1:N2", &job.orders_text,
		 "Generate the trees of these orders instead of reading any."),
	OPT_BOUNDS(&job.bounds),
	OPT_INDEX(&job.index, &job.max),
	OPT_INTEGER(0, "top", "K", &job.top, 1, TOP_MAX, "Report the K best distinct values."),
	OPT_FLAG(0, "list", &job.list, "Print all the trees that have those values, as sparse6."),
	OPT_FLAG(0, "each", &job.each, "Print every tree with its value."),
	OPT_FLAG(0, "summary", &job.summary, "Print the least, mean and greatest value."),
	OPT_TEXT(0, "below", "T1,T2,..", &job.below,
		 "In the summary, count the trees with a value below each threshold."),
	OPT_FLAG(0, "merge", &job.merge, "Read the results of shards, and combine them."),
	OPT_OUTPUT(&job.output),
	OPT_THREADS(&job.threads),
	{ 0 },
};

static void check_usage(void)
{
	bool bounded = !bounds_equal(&job.bounds, &BOUNDS_NONE);
	struct error e;

	job.summary |= job.below != NULL;
	if (job.list + job.each + job.summary > 1 ||
	    (job.merge && (job.list || job.each || job.below || job.orders_text)))
		cli_usage(
			"give just one of --list, --each and --summary; --merge takes none of --list, --each, --below and -n");
	if ((job.each || job.summary) && (job.max || cli_given("top")))
		cli_usage("--max and --top do not go with --each or --summary");
	if (bounded && !job.orders_text && !job.merge)
		cli_usage("-D, -Z and -i bound the trees of -n; trees that are read are all evaluated");
	if (!job.orders_text)
		return;
	if (orders_parse(job.orders_text, GENERATED_ORDER_MAX, &job.orders, &e))
		cli_usage("%s", e.text);
	if (job.paths[0] && (job.paths[1] || !shard_is_meant(job.paths[0])))
		cli_usage("with -n, no file is read; the only operand is res/mod");
	if (job.paths[0] && shard_parse(job.paths[0], &job.shard, &e))
		cli_usage("%s", e.text);
}

static struct question question_asked(void)
{
	struct question question = { .top = job.top };
	struct error e;

	question.report = job.list ? REPORT_LIST : job.summary ? REPORT_SUMMARY : REPORT_BEST;
	if (index_open(&question.index, job.index, job.max, &e) ||
	    (job.below && thresholds_parse(job.below, &question, &e)))
		cli_usage("%s", e.text);
	return question;
}

/* Pass all the trees through the consumer.  The caller closes the flow. */
static struct flow *evaluate(struct consumer *consumer, struct output *output, struct error *e)
{
	struct census census = { 0 };

	if (job.orders_text && census_open(&census, job.orders, &job.bounds, e))
		return NULL;
	double expected = census_trees(&census) / job.shard.mod;
	int threads = job.orders_text ? threads_choose(job.threads, expected * (job.each ? 2e-7 : 2e-10))
				      : read_threads(job.paths, job.threads);
	struct flow *flow = flow_open(consumer, output, threads);

	flow->shared_by_ranks = !job.each;
	progress_start("trees", expected);
	int status = job.orders_text ? census_flow(&census, job.shard, flow, e) : read_trees(job.paths, false, flow, e);

	progress_end();
	stats_work(flow->trees, "trees");
	census_close(&census);
	return status ? NULL : flow;
}

static int print_each(const struct question *question, struct output *output, struct error *e)
{
	fputs(EACH_HEADER, output->file);
	struct flow *flow = evaluate(each_writer(&question->index), output, e);

	return flow ? flow_close(flow, e) : -1;
}

static int scan(const struct question *question, struct ledger *ledger, struct error *e)
{
	struct flow *flow = evaluate(scanner(question, ledger), NULL, e);

	if (ranks_agree(flow ? 0 : -1, e))
		return -1;
	scan_gather(flow);
	return flow_close(flow, e);
}

static int merge(struct question *question, struct ledger *ledger, struct error *e)
{
	struct expectation expected = {
		.index = cli_given("index") ? job.index : NULL,
		.max = job.max,
		.top = cli_given("top") ? job.top : 0,
		.bounds = bounds_equal(&job.bounds, &BOUNDS_NONE) ? NULL : &job.bounds,
	};

	index_close(&question->index);
	*question = (struct question){ 0 };
	return merge_results(job.paths, &expected, question, ledger, e);
}

/* Only the first rank has an output; the others take part in a scan. */
static int answer(struct question *question, struct output *output, struct error *e)
{
	struct ledger ledger = { 0 };

	if (!output && (job.each || job.merge))
		return 0;
	if (job.each)
		return print_each(question, output, e);
	if (job.merge ? merge(question, &ledger, e) : scan(question, &ledger, e))
		return -1;
	if (output)
		ledger_print(&ledger, question, output->file);
	ledger_free(&ledger);
	return output ? output_commit(output, e) : 0;
}

int main(int argc, char **argv)
{
	const struct cli cli = { "find the trees with the least or greatest degree-based index",
				 "[file ...]\n-n N|N1:N2 [res/mod]\n--merge [result ...]", options,
				 .max_operands = -1 };
	struct output *output = NULL;
	struct error e;

	job = (struct job){ .index = "abc", .bounds = BOUNDS_NONE, .shard = SHARD_WHOLE, .top = 1 };
	ranks_start(&argc, &argv);
	job.paths = cli_parse(&cli, argc, argv);
	check_usage();
	struct question question = question_asked();

	if (rank_self() == 0 && !(output = output_open(job.output, OUTPUT_TEXT, &e)))
		cli_die(&e);
	stats_phase("scan");
	if (answer(&question, output, &e))
		cli_die(&e);
	index_close(&question.index);
	return cli_finish();
}
