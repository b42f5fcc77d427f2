#include "tasks/results.h"
#include "base/buffer.h"
#include "base/text.h"
#include "io/table.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST = 62, MOST_GAPS_NAMED = 8 };
enum { DIFFERENCES, TASK, DEPTH, SHARE };

static int task_make(struct task *task, int64_t number, int64_t depth, const struct problem *problem, struct error *e)
{
	int deepest = 2 * problem->pairs < DEEPEST ? 2 * problem->pairs : DEEPEST;

	if (depth < 0 || depth > deepest)
		return error_set(e, "with %d pairs the depth D goes from 0 to %d: there are 2^D tasks", problem->pairs,
				 deepest);
	if (number < 0 || (uint64_t)number >= bit((int)depth))
		return error_set(e, "at depth %" PRId64 " tasks go from 0 to %" PRIu64, depth, low_bits((int)depth));
	*task = (struct task){ number, (int)depth };
	return 0;
}

int task_parse(struct task *task, const char *text, const struct problem *problem, struct error *e)
{
	char *first = alloc_text(text), *slash = strchr(first, '/');
	int64_t number = 0, depth = 0;

	if (slash)
		*slash = 0;
	bool parsed = slash && parse_integer(first, &number) && parse_integer(slash + 1, &depth);
	free(first);
	return parsed ? task_make(task, number, depth, problem, e) : error_set(e, "a task is two whole numbers, T/D");
}

void result_write(FILE *out, const struct problem *problem, struct task task, bool raw, struct wide sum)
{
	char differences[PROBLEM_TEXT_SIZE], digits[WIDE_TEXT_SIZE];

	fprintf(out, "differences\ttask\tdepth\t%s\n", raw ? "raw_sum" : "share");
	fprintf(out, "%s\t%" PRIu64 "\t%d\t%s\n", problem_format(differences, problem), task.number, task.depth,
		wide_format(digits, sum));
}

static int add_row(struct results *results, struct table *table, struct error *e)
{
	char ours[PROBLEM_TEXT_SIZE], theirs[PROBLEM_TEXT_SIZE];
	struct problem problem;
	struct task task = { 0 };
	struct wide share;
	struct error cause;
	int64_t number, depth;

	if (table_integer(table, TASK, &number, e) || table_integer(table, DEPTH, &depth, e))
		return -1;
	if (problem_parse(&problem, table_text(table, DIFFERENCES), &cause) ||
	    task_make(&task, number, depth, &problem, &cause))
		return table_fail(table, e, "%s", cause.text);
	if (!wide_parse(table_text(table, SHARE), &share))
		return table_fail(table, e, "column share: \"%s\" is not a whole number with all its digits",
				  table_text(table, SHARE));
	if (!results->numbers.count) {
		results->problem = problem;
		results->depth = task.depth;
	}
	if (strcmp(problem_format(ours, &problem), problem_format(theirs, &results->problem)) ||
	    task.depth != results->depth)
		return table_fail(table, e, "this task has differences %s and depth %d, but the first had %s and %d",
				  ours, task.depth, theirs, results->depth);
	PUSH(&results->numbers, task.number);
	results->total = wide_add(results->total, share);
	return 0;
}

int results_read(struct results *results, const char *path, struct error *e)
{
	static const struct column columns[] = {
		{ .name = "differences" }, { .name = "task" }, { .name = "depth" }, { .name = "share" }, { 0 }
	};
	struct table *table = table_open(path, columns, e);
	int more;

	if (!table)
		return -1;
	while ((more = table_next(table, e)) > 0 && !add_row(results, table, e))
		continue;
	table_close(table);
	return more ? -1 : 0;
}

static int compare_numbers(const void *a, const void *b)
{
	uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;

	return (x > y) - (x < y);
}

static int fail_missing(const struct results *results, struct error *e)
{
	struct buffer list = { 0 };
	uint64_t all = bit(results->depth), expected = 0;
	int gaps = 0;

	for (size_t i = 0; i <= results->numbers.count; i++) {
		uint64_t found = i < results->numbers.count ? results->numbers.items[i] : all;

		if (found > expected && gaps++ < MOST_GAPS_NAMED) {
			buffer_printf(&list, "%s%" PRIu64, gaps > 1 ? ", " : "", expected);
			if (found > expected + 1)
				buffer_printf(&list, " to %" PRIu64, found - 1);
		}
		expected = found + 1;
	}
	error_set(e, "missing %" PRIu64 " of %" PRIu64 " tasks: %s%s", all - results->numbers.count, all, list.data,
		  gaps > MOST_GAPS_NAMED ? ", ..." : "");
	buffer_free(&list);
	return -1;
}

int results_check(struct results *results, struct error *e)
{
	uint64_t *numbers = results->numbers.items;
	size_t count = results->numbers.count;

	if (!count)
		return error_set(e, "there are no tasks to merge");
	qsort(numbers, count, sizeof *numbers, compare_numbers);
	for (size_t i = 1; i < count; i++)
		if (numbers[i] == numbers[i - 1])
			return error_set(e, "task %" PRIu64 " is there twice", numbers[i]);
	return count == bit(results->depth) ? 0 : fail_missing(results, e);
}
