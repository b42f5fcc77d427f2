#include "base/cli.h"
#include "base/progress.h"
#include "base/text.h"
#include "io/output.h"
#include "search/backtrack.h"
#include "tasks/results.h"
#include <stdlib.h>

static const char *differences, *task_text, *output_path;
static bool merge, list, mirrors, raw;
static int64_t threads;

static const struct opt options[] = {
	OPT_TEXT(0, "differences", "LIST", &differences,
		 "Pair positions by these differences, such as 1:8 or 1,4:6,8,10, instead of 2 to N+1."),
	OPT_FLAG(0, "list", &list, "Print the pairings instead of counting them."),
	OPT_FLAG(0, "mirrors", &mirrors, "Take a pairing and its mirror image as two."),
	OPT_TEXT(0, "task", "T/D", &task_text, "Compute task T, from 0, of 2^D."),
	OPT_FLAG(0, "raw", &raw,
		 "With --task, use no symmetry: print the plain sum of its terms, to check other programs by."),
	OPT_FLAG(0, "merge", &merge, "Count from the results of all the tasks."),
	OPT_THREADS(&threads),
	OPT_OUTPUT(&output_path),
	{ 0 },
};
static const struct cli cli = { "count Langford pairings", "N\n--differences LIST\n--merge [results ...]", options,
				.max_operands = -1 };

static void check_usage(void)
{
	if (merge + list + !!task_text > 1)
		cli_usage("choose one of --list, --task and --merge");
	if (merge && differences)
		cli_usage("--merge takes the differences from the tasks' results");
	if (raw && !task_text)
		cli_usage("--raw goes with --task");
	if (mirrors && task_text)
		cli_usage("give --mirrors to --merge, not to the tasks");
}

static struct problem problem_asked(char **operands)
{
	struct problem problem;
	struct error e;
	int64_t pairs = 0;

	if (operands[0] ? operands[1] != NULL : !differences)
		cli_usage("give one number of pairs, or --differences");
	if (operands[0] && (!parse_integer(operands[0], &pairs) || pairs < 1 || pairs > MOST_PAIRS))
		cli_usage("%s: the number of pairs goes from 1 to %d", operands[0], MOST_PAIRS);
	if (!differences)
		return problem_langford((int)pairs);
	if (problem_parse(&problem, differences, &e))
		cli_usage("--differences: %s", e.text);
	if (pairs && pairs != problem.pairs)
		cli_usage("--differences names %d pairs, not %s", problem.pairs, operands[0]);
	return problem;
}

static void write_count(FILE *out, const struct problem *problem, struct wide total)
{
	char digits[WIDE_TEXT_SIZE];
	struct wide pairings;

	if (!pairings_from_total(problem, total, mirrors, &pairings))
		cli_fail("the total is no multiple of 4^%d pairs of mirror images: a result is damaged",
			 problem->pairs);
	fprintf(out, "%s\n", wide_format(digits, pairings));
}

static void merge_results(FILE *out, char **paths)
{
	struct results results = { 0 };
	struct error e;

	do {
		if (results_read(&results, *paths, &e))
			cli_die(&e);
	} while (*paths && *++paths);
	if (results_check(&results, &e))
		cli_die(&e);
	write_count(out, &results.problem, results.total);
	free(results.numbers.items);
}

static void run_task(FILE *out, const struct problem *problem)
{
	struct task task;
	struct error e;

	if (task_parse(&task, task_text, problem, &e))
		cli_usage("--task %s: %s", task_text, e.text);
	result_write(out, problem, task, raw, (raw ? task_raw_sum : task_share)(problem, task, (int)threads));
}

struct listing {
	FILE *out;
	int positions;
};

static bool write_pairing(void *context, const uint8_t *difference_at)
{
	const struct listing *listing = context;
	char line[3 * MOST_POSITIONS + NUMBER_TEXT_SIZE], *end = line;

	/* Langford's own numbers count what lies between the two. */
	for (int i = 0; i < listing->positions; i++) {
		end = format_integer(end, difference_at[i] - !differences);
		*end++ = i + 1 < listing->positions ? ' ' : '\n';
	}
	stats_work(1, "pairings");
	return fwrite(line, end - line, 1, listing->out);
}

int main(int argc, char **argv)
{
	char **operands = cli_parse(&cli, argc, argv);
	struct error e;

	check_usage();
	struct problem problem = merge ? (struct problem){ 0 } : problem_asked(operands);
	struct output *out = output_open(output_path, OUTPUT_TEXT, &e);
	if (!out)
		cli_die(&e);

	if (merge)
		merge_results(out->file, operands);
	else if (list)
		pairings_visit(&problem, mirrors, write_pairing, &(struct listing){ out->file, 2 * problem.pairs });
	else if (task_text)
		run_task(out->file, &problem);
	else
		write_count(out->file, &problem, task_share(&problem, (struct task){ 0 }, (int)threads));
	if (output_commit(out, &e))
		cli_die(&e);
	return cli_finish();
}
