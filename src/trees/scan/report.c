#include "format/graph6.h"
#include "io/table.h"
#include "scan/ledger.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Text tells of no shard.  Its result gets a mark instead, by which a merge can tell that it was given twice. */
static void put_origin(const struct outcome *outcome, struct buffer *line)
{
	if (outcome->coverage.mod && !outcome->coverage.unknown) {
		bounds_put(&outcome->coverage.bounds, line);
		buffer_putc(line, '\t');
		coverage_put(&outcome->coverage, line);
		return;
	}
	const char *best = outcome->scanned ? outcome->least.rows.items[0]->specimens.items[0].sparse6 : "";

	buffer_printf(line, "?\t?%016" PRIx64, hash_bytes(outcome->scanned, best, strlen(best)));
}

static void put_found(const struct outcome *outcome, const struct index *index, const struct row *row,
		      struct buffer *line)
{
	const char *sparse6 = row->specimens.items[0].sparse6;
	struct tree tree = { 0 };
	struct error e;

	index_put_value(index, row->value, line);
	buffer_printf(line, "\t%" PRIu64 "\t%" PRIu64 "\t", row->count, outcome->scanned);
	if (!graph6_parse(sparse6, strlen(sparse6), &tree, &e))
		tree_put_degrees(&tree, line);
	buffer_printf(line, "\t%s", sparse6);
	tree_free(&tree);
}

static void print_best(const struct outcome *outcome, const struct index *index, struct buffer *line, FILE *file)
{
	for (size_t i = 0; i == 0 || i < outcome->least.rows.count; i++) {
		buffer_clear(line);
		if (outcome->scanned)
			put_found(outcome, index, outcome->least.rows.items[i], line);
		fprintf(file, "%d\t%s\t", outcome->order, outcome->scanned ? line->data : "-\t0\t0\t-\t-");
		table_put_text(file, index->name);
		buffer_clear(line);
		put_origin(outcome, line);
		fprintf(file, "\t%s\t%s\n", index->negated ? "max" : "min", line->data);
	}
}

static void print_list(struct outcome *outcome, FILE *file)
{
	for (size_t i = 0; i < outcome->least.rows.count; i++) {
		struct row *row = outcome->least.rows.items[i];

		row_sort(row);
		for (size_t j = 0; j < row->specimens.count; j++)
			fprintf(file, "%s\n", row->specimens.items[j].sparse6);
	}
}

static void put_statistics(const struct outcome *outcome, struct buffer *line)
{
	long double mean = ((long double)outcome->sum.high + outcome->sum.low) / outcome->scanned;

	exact_put(outcome->least.rows.items[0]->value, line);
	buffer_putc(line, '\t');
	exact_put((struct exact){ .high = mean, .low = mean - (double)mean }, line);
	buffer_putc(line, '\t');
	exact_put(exact_negated(outcome->greatest.rows.items[0]->value), line);
}

static void print_summary(const struct outcome *outcome, const struct question *question, bool for_merging,
			  struct buffer *line, FILE *file)
{
	buffer_clear(line);
	if (outcome->scanned)
		put_statistics(outcome, line);
	fprintf(file, "%d\t%" PRIu64 "\t%s", outcome->order, outcome->scanned,
		outcome->scanned ? line->data : "-\t-\t-");
	for (int t = 0; t < question->threshold_count; t++)
		fprintf(file, "\t%" PRIu64, outcome->below[t]);
	if (for_merging) {
		fputc('\t', file);
		table_put_text(file, question->index.name);
		buffer_clear(line);
		put_origin(outcome, line);
		buffer_putc(line, '\t');
		thresholds_put(question, line);
		fprintf(file, "\t%s", line->data);
	}
	fputc('\n', file);
}

static void print_header(const struct question *question, bool for_merging, FILE *file)
{
	if (question->report == REPORT_BEST)
		fputs("n\tvalue\tcount\tscanned\tdegrees\ttree\tindex\tsense\tbounds\tshard\n", file);
	if (question->report != REPORT_SUMMARY)
		return;
	fputs("n\tscanned\tmin\tmean\tmax", file);
	for (int t = 0; t < question->threshold_count; t++)
		fprintf(file, "\tbelow%d", t + 1);
	fputs(for_merging ? "\tindex\tbounds\tshard\tthresholds\n" : "\n", file);
}

static int compare_orders(const void *a, const void *b)
{
	return (*(struct outcome *const *)a)->order - (*(struct outcome *const *)b)->order;
}

void ledger_print(struct ledger *ledger, const struct question *question, FILE *file)
{
	struct outcome **outcomes = ledger->outcomes.items;
	size_t count = ledger->outcomes.count;
	struct buffer line = { 0 };
	bool partial = false;

	if (count)
		qsort(outcomes, count, sizeof *outcomes, compare_orders);
	for (size_t i = 0; i < count; i++)
		partial |= !coverage_is_whole(&outcomes[i]->coverage);
	print_header(question, partial, file);
	for (size_t i = 0; i < count; i++)
		if (question->report == REPORT_BEST)
			print_best(outcomes[i], &question->index, &line, file);
		else if (question->report == REPORT_LIST)
			print_list(outcomes[i], file);
		else
			print_summary(outcomes[i], question, partial, &line, file);
	buffer_free(&line);
}
