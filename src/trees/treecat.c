#include "base/leave.h"
#include "base/progress.h"
#include "flow/read.h"
#include "format/archive.h"
#include "format/depict.h"
#include "format/lines.h"
#include "io/table.h"
#include <inttypes.h>

static bool sparse6, graph6, archive, parents, levels, edges, dot, smiles, svg, check;
static const char *output_path;
static int64_t threads;

static const struct opt options[] = {
	OPT_FLAG('s', "sparse6", &sparse6, "Write sparse6 (the default)."),
	OPT_FLAG('g', "graph6", &graph6, "Write graph6."),
	OPT_FLAG('z', "archive", &archive, "Write a compressed archive."),
	OPT_FLAG('p', "parents", &parents, "Write parent arrays."),
	OPT_FLAG('l', "levels", &levels, "Write level arrays."),
	OPT_FLAG('e', "edges", &edges, "Write edge lists."),
	OPT_FLAG(0, "dot", &dot, "Write graphs for Graphviz."),
	OPT_FLAG(0, "smiles", &smiles, "Write chemical trees as the SMILES of alkanes."),
	OPT_FLAG(0, "svg", &svg, "Draw the trees, side by side."),
	OPT_FLAG(0, "check", &check, "Verify each file, and print how many trees it holds."),
	OPT_OUTPUT(&output_path),
	OPT_THREADS(&threads),
	{ 0 },
};

static struct consumer *chosen_writer(FILE *file)
{
	if (archive)
		return archive_writer(file);
	if (svg)
		return drawing_writer();
	if (graph6 || edges || dot || smiles)
		return depict_writer(graph6 ? DEPICT_GRAPH6 : edges ? DEPICT_EDGES : dot ? DEPICT_DOT : DEPICT_SMILES);
	return lines_writer(parents ? LINES_PARENTS : levels ? LINES_LEVELS : LINES_SPARSE6);
}

static int convert(char **paths, struct output *output, struct error *e)
{
	struct flow *flow = flow_open(chosen_writer(output->file), output, svg ? 1 : read_threads(paths, threads));

	if (read_trees(paths, true, flow, e))
		return -1;
	stats_work(flow->trees, "trees");
	return flow_close(flow, e);
}

static int check_file(char *path, FILE *table, struct error *e)
{
	char *paths[] = { path, NULL };
	struct flow *flow = flow_open(NEW(struct consumer, 1), NULL, read_threads(paths, threads));
	int status = read_trees(paths, false, flow, e);

	if (!status) {
		table_put_text(table, path);
		fprintf(table, "\t%" PRIu64 "\n", flow->trees);
		stats_work(flow->trees, "trees");
	}
	return flow_close(flow, e) | status;
}

/* A bad file does not stop the check of the others. */
static int check_all(char **paths, struct output *output, struct error *e)
{
	char standard_input[] = "-", *no_paths[] = { standard_input, NULL };
	int bad = 0, files = 0;

	fputs("file\ttrees\n", output->file);
	for (paths = *paths ? paths : no_paths; paths[files]; files++)
		if (check_file(paths[files], output->file, e)) {
			if (!paths[1])
				return -1;
			leave_print(e->text);
			bad++;
		}
	if (output_commit(output, e))
		return -1;
	return bad ? error_set(e, "%d of %d files failed the check", bad, files) : 0;
}

int main(int argc, char **argv)
{
	const struct cli cli = { "convert, draw and check trees", "[file ...]", options, .max_operands = -1 };
	char **paths = cli_parse(&cli, argc, argv);
	struct error e;

	if (sparse6 + graph6 + archive + parents + levels + edges + dot + smiles + svg + check > 1)
		cli_usage("give just one form of output");
	stats_phase("trees");
	struct output *output = output_open(output_path, archive ? OUTPUT_BINARY : OUTPUT_TEXT, &e);

	if (!output || (check ? check_all : convert)(paths, output, &e))
		cli_die(&e);
	return cli_finish();
}
