#include "base/progress.h"
#include "flow/generate.h"
#include "format/graph6.h"
#include "format/lines.h"
#include "grammar/walk.h"
#include "optimum/optima.h"
#include "par/threads.h"
#include <stdlib.h>

static const char *index_text = "abc", *output_path;
static bool max, list;
static int64_t max_degree = UNBOUNDED, threads;

static const struct opt options[] = {
	OPT_INDEX(&index_text, &max),
	OPT_MAX_DEGREE(&max_degree),
	OPT_FLAG(0, "list", &list, "Print all the optimal trees, as sparse6."),
	OPT_OUTPUT(&output_path),
	OPT_THREADS(&threads),
	{ 0 },
};

struct example {
	const struct catalog *catalog;
	struct tree tree;
};

static int place_example(void *context, const struct run *run)
{
	struct example *example = context;

	run_place_head(example->catalog, run->first, &example->tree);
	run_place_rest(example->catalog, run, &example->tree);
	return 0;
}

static void put_optimum(const struct grammar *optima, const struct index *index, struct exact value,
			struct buffer *line)
{
	struct example example = { .catalog = &optima->catalog };
	natural count = { 0 };

	grammar_count_exactly(optima, &count);
	tree_resize(&example.tree, optima->order);
	walk_trees(optima, 0, 1, place_example, &example);
	index_put_value(index, value, line);
	buffer_putc(line, '\t');
	natural_put_decimal(&count, line);
	buffer_putc(line, '\t');
	tree_put_degrees(&example.tree, line);
	buffer_putc(line, '\t');
	sparse6_put(&example.tree, line);
	tree_free(&example.tree);
	free(count.items);
}

static void print_row(const struct grammar *optima, const struct index *index, struct exact value, FILE *file)
{
	struct buffer line = { 0 };

	if (optima->count)
		put_optimum(optima, index, value, &line);
	fprintf(file, "%d\t%s\n", optima->order, optima->count ? line.data : "-\t0\t-\t-");
	buffer_free(&line);
}

static int list_trees(struct grammar *optima, struct flow *flow, struct error *e)
{
	if (grammar_check_listable(optima, e))
		return -1;
	walk_stock_catalog(optima);
	return grammar_flow(optima, &BOUNDS_NONE, SHARD_WHOLE, flow, e);
}

static int report(const struct programme *programme, const struct index *index, struct range orders,
		  struct output *output, struct error *e)
{
	struct flow *flow = flow_open(lines_writer(LINES_SPARSE6), output, threads);
	static struct scales scales;
	int status = 0;

	fputs(list ? "" : "n\tvalue\tcount\tdegrees\ttree\n", output->file);
	progress_start("ties", orders.high - orders.low + 1);
	for (int order = orders.low; order <= orders.high && !status; order++) {
		struct grammar optima;
		struct exact value;

		status = optima_find(programme, index, &scales, order, &optima, &value, e);
		if (!status && list)
			status = list_trees(&optima, flow, e);
		else if (!status)
			print_row(&optima, index, value, output->file);
		grammar_free(&optima);
		progress_add(1);
	}
	progress_end();
	return status ? -1 : flow_close(flow, e);
}

int main(int argc, char **argv)
{
	const struct cli cli = { "find the trees with the least or greatest index, without trying them all", "N|N1:N2",
				 options, .min_operands = 1, .max_operands = 1 };
	char **operands = cli_parse(&cli, argc, argv);
	struct programme programme;
	struct range orders;
	struct index index;
	struct error e;

	if (orders_parse(operands[0], OPTIMISED_ORDER_MAX, &orders, &e) || index_open(&index, index_text, max, &e))
		cli_usage("%s", e.text);
	threads = threads_choose(threads, 1e-10 * pow(orders.high, 2) * fmin(orders.high, max_degree));
	struct output *output = output_open(output_path, OUTPUT_TEXT, &e);

	stats_phase("programme");
	if (!output || programme_open(&programme, &index, orders.low, orders.high, max_degree, &e))
		cli_die(&e);
	programme_solve(&programme);
	stats_phase("ties");
	if (report(&programme, &index, orders, output, &e))
		cli_die(&e);
	programme_close(&programme);
	index_close(&index);
	return cli_finish();
}
