#include "base/progress.h"
#include "flow/generate.h"
#include "format/archive.h"
#include "format/lines.h"
#include "format/words.h"
#include "grammar/family.h"
#include "par/ranks.h"
#include "par/threads.h"
#include <inttypes.h>
#include <stdlib.h>

static struct job {
	struct range orders;
	struct bounds bounds;
	struct shard shard;
	bool sparse6, parents, levels, archive, unwritten, count;
	int64_t split, threads;
	const char *output;
} job;

static const struct opt options[] = {
	OPT_BOUNDS(&job.bounds),
	OPT_FLAG('s', "sparse6", &job.sparse6, "Write sparse6 (the default)."),
	OPT_FLAG('p', "parents", &job.parents, "Write parent arrays."),
	OPT_FLAG('l', "levels", &job.levels, "Write level arrays."),
	OPT_FLAG('z', "archive", &job.archive, "Write a compressed archive."),
	OPT_FLAG('u', "no-output", &job.unwritten, "Form every tree, but write none."),
	OPT_FLAG(0, "count", &job.count, "Print the exact number of trees, without forming them."),
	OPT_INTEGER(0, "split", "M", &job.split, 1, 1000000, "Write M archives, whose names start with that of -o."),
	OPT_OUTPUT(&job.output),
	OPT_THREADS(&job.threads),
	OPT_QUIET('q'),
	{ 0 },
};

static void take_operands(char **operands)
{
	struct error e;

	if (orders_parse(*operands++, GENERATED_ORDER_MAX, &job.orders, &e))
		cli_usage("%s", e.text);
	if (*operands && shard_is_meant(*operands) && shard_parse(*operands++, &job.shard, &e))
		cli_usage("%s", e.text);
	if (*operands && (job.output || operands[1]))
		cli_usage("give one output file, after res/mod");
	job.output = *operands ? *operands : job.output;
	job.archive |= job.split > 0;
	if (job.sparse6 + job.parents + job.levels + job.archive + job.unwritten + job.count > 1)
		cli_usage("give just one of -s, -p, -l, -u, --count, and -z or --split");
	if (job.split && (output_is_stdout(job.output) || job.shard.mod > 1))
		cli_usage("--split needs -o PREFIX, and makes every res/mod itself");
}

static void count_order(int order, natural *count, struct error *e)
{
	struct grammar grammar;

	family_build(&grammar, order, &job.bounds);
	grammar_count_exactly(&grammar, count);
	if (job.shard.mod > 1) {
		if (grammar_check_listable(&grammar, e))
			cli_die(e);
		natural_set(count, shard_start(grammar.count, job.shard.res + 1, job.shard.mod) -
					   shard_start(grammar.count, job.shard.res, job.shard.mod));
	}
	grammar_free(&grammar);
}

/* One order gives a bare number, for $(...); a range gives a table. */
static int print_counts(struct error *e)
{
	struct output *output = output_open(job.output, OUTPUT_TEXT, e);
	bool table = job.orders.low < job.orders.high;
	struct buffer digits = { 0 };
	natural count = { 0 };

	if (!output)
		return -1;
	fputs(table ? "n\ttrees\n" : "", output->file);
	for (int order = job.orders.low; order <= job.orders.high; order++) {
		count_order(order, &count, e);
		buffer_clear(&digits);
		if (table)
			buffer_printf(&digits, "%d\t", order);
		natural_put_decimal(&count, &digits);
		fprintf(output->file, "%s\n", digits.data);
	}
	buffer_free(&digits);
	free(count.items);
	return output_commit(output, e);
}

static int write_trees(const struct census *census, struct shard shard, const char *path, int threads, uint64_t *trees,
		       struct error *e)
{
	enum line_form form = job.parents ? LINES_PARENTS : job.levels ? LINES_LEVELS : LINES_SPARSE6;
	struct output *output = output_open(path, job.archive ? OUTPUT_BINARY : OUTPUT_TEXT, e);

	if (!output)
		return -1;
	struct flow *flow = flow_open(job.archive ? archive_writer(output->file) : lines_writer(form), output, threads);

	if (census_flow(census, shard, flow, e))
		return -1;
#pragma omp atomic
	*trees += flow->trees;
	return flow_close(flow, e);
}

static int write_split(const struct census *census, int threads, uint64_t *trees, struct error *e)
{
	int digits = snprintf(NULL, 0, "%" PRId64, job.split - 1);
	_Atomic bool failed = false;

#pragma omp parallel for schedule(dynamic) num_threads(threads)
	for (int64_t res = rank_self(); res < job.split; res += rank_count()) {
		char *path = alloc_printf("%s%0*" PRId64 ".trees", job.output, digits, res);
		struct error own;

		if (!failed && write_trees(census, (struct shard){ res, job.split }, path, 1, trees, &own)) {
#pragma omp critical
			*e = own;
			failed = true;
		}
		free(path);
	}
	return failed ? -1 : 0;
}

static int form_trees(const struct census *census, int threads, uint64_t *trees, struct error *e)
{
	uint64_t sum = 0;
	struct flow *flow = flow_open(words_adder(&sum), NULL, threads);

	flow->shared_by_ranks = true;
	if (census_flow(census, job.shard, flow, e))
		return -1;
	*trees = flow->trees;
	ranks_reduce_integers((int64_t *)&sum, 1, RANKS_SUM);
	if (cli_stats)
		cli_note("sum of words %" PRIu64, sum);
	return flow_close(flow, e);
}

/* Like the trailer, it has the form of the one that gentreeg writes, which scripts read. */
static void announce(const char *orders)
{
	struct buffer bounds = { 0 };

	bounds_put(&job.bounds, &bounds);
	if (!cli_quiet && rank_self() == 0)
		fprintf(stderr, ">A treegen bounds=%s n=%s class=%" PRIu64 "/%" PRIu64 "\n", bounds.data, orders,
			job.shard.res, job.shard.mod);
	buffer_free(&bounds);
}

static int generate(const char *orders, struct error *e)
{
	double start_s = clock_s();
	struct census census;
	uint64_t trees = 0;
	int status = 0;

	stats_phase("catalog");
	if (census_open(&census, job.orders, &job.bounds, e))
		return -1;
	double expected = census_trees(&census) / job.shard.mod;
	int threads = threads_choose(job.threads, expected * (job.unwritten || job.archive ? 2e-10 : 4e-9));

	announce(orders);
	stats_phase("trees");
	progress_start("trees", expected / (job.split ? rank_count() : 1));
	if (job.unwritten)
		status = form_trees(&census, threads, &trees, e);
	else if (job.split)
		status = write_split(&census, threads, &trees, e);
	else if (rank_self() == 0)
		status = write_trees(&census, job.shard, job.output, threads, &trees, e);
	progress_end();
	census_close(&census);
	if (ranks_agree(status, e))
		return -1;
	ranks_reduce_integers((int64_t *)&trees, 1, RANKS_SUM);
	stats_work(trees, "trees");
	if (!cli_quiet && rank_self() == 0)
		fprintf(stderr, ">Z %" PRIu64 " trees generated in %.2f sec\n", trees, clock_s() - start_s);
	return 0;
}

int main(int argc, char **argv)
{
	const struct cli cli = { "write every free tree", "N|N1:N2 [res/mod] [file]", options, .min_operands = 1,
				 .max_operands = 3 };
	struct error e;

	job = (struct job){ .bounds = BOUNDS_NONE, .shard = SHARD_WHOLE };
	ranks_start(&argc, &argv);
	char **operands = cli_parse(&cli, argc, argv);

	take_operands(operands);
	if (job.count ? rank_self() == 0 && print_counts(&e) : generate(operands[0], &e))
		cli_die(&e);
	return cli_finish();
}
