#include "scan/merge.h"
#include "base/text.h"
#include "format/graph6.h"
#include "grammar/family.h"
#include "io/table.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { N, SCANNED, INDEX, BOUNDS, SHARD, VALUE, COUNT, TREE, SENSE, LEAST, MEAN, GREATEST, THRESHOLDS, BELOW };

static const char *const column_names[BELOW] = {
	"n",    "scanned", "index", "bounds", "shard", "value",      "count",
	"tree", "sense",   "min",   "mean",   "max",   "thresholds",
};

/* The rows that one run of abcmin printed for one order. */
struct result {
	struct outcome *outcome;
	struct buffer shard;
	uint64_t first_shard, scanned, trees_in_rows;
	size_t rows;
	struct exact last_value;
};

struct merger {
	const struct expectation *expected;
	struct question *question;
	struct ledger *ledger;
	struct table *table;
	struct result result;
	struct map marks;       /* of results from text */
	size_t most_rows;       /* in any result */
	size_t fewest_cut_rows; /* in a result that left trees out: the merge is right only so far */
	struct scales scales;
	struct tree tree;
};

static int read_count(struct merger *m, int column, uint64_t *count, struct error *e)
{
	const char *text = table_text(m->table, column);
	char *end;

	*count = strtoull(text, &end, 10);
	if (*text < '0' || *text > '9' || *end)
		return error_set(e, "\"%s\" is no count of trees", text);
	return 0;
}

static void close_result(struct merger *m)
{
	m->most_rows = MAX(m->most_rows, m->result.rows);
	if (m->result.rows && m->result.trees_in_rows < m->result.scanned)
		m->fewest_cut_rows = MIN(m->fewest_cut_rows, m->result.rows);
	m->result = (struct result){ .shard = m->result.shard };
}

static int cover(struct merger *m, const char *shard, struct error *e)
{
	struct coverage *coverage = &m->result.outcome->coverage;
	struct bounds bounds;

	if (*shard == '?') {
		m->result.first_shard = m->marks.count;
		coverage->unknown = true;
		if (map_add(&m->marks, shard, strlen(shard)) != m->result.first_shard)
			return error_set(e, "this result is doubled");
		return 0;
	}
	if (bounds_parse(table_text(m->table, BOUNDS), &bounds, e))
		return -1;
	if (m->expected->bounds && !bounds_equal(&bounds, m->expected->bounds))
		return error_set(e, "this result is for other bounds than the ones asked for");
	return coverage_add_text(coverage, &bounds, shard, &m->result.first_shard, e);
}

static int open_result(struct merger *m, int order, struct error *e)
{
	close_result(m);
	m->result.outcome = ledger_outcome(m->ledger, m->question, order);
	buffer_clear(&m->result.shard);
	buffer_puts(&m->result.shard, table_text(m->table, SHARD));
	if (read_count(m, SCANNED, &m->result.scanned, e) || cover(m, m->result.shard.data, e))
		return -1;
	m->result.outcome->scanned += m->result.scanned;
	return 0;
}

/* The printed value is rounded, so the tree is weighed again. */
static int weigh_row(struct merger *m, int order, struct exact *value, struct error *e)
{
	const struct index *index = &m->question->index;
	const char *sparse6 = table_text(m->table, TREE);
	double printed;

	if (graph6_parse(sparse6, strlen(sparse6), &m->tree, e) || scales_weigh(&m->scales, index, &m->tree, value, e))
		return -1;
	if (m->tree.order != order)
		return error_set(e, "the tree has %d vertices, not %d", m->tree.order, order);
	if (!parse_real(table_text(m->table, VALUE), &printed) ||
	    fabs((index->negated ? -printed : printed) - value->high) > 1e-9 * (1 + fabs(printed)))
		return error_set(e, "the value is not that of the tree");
	return 0;
}

static int add_best(struct merger *m, int order, struct error *e)
{
	struct result *result = &m->result;
	struct exact value = { 0 };
	uint64_t count;

	if (read_count(m, COUNT, &count, e) || (count && weigh_row(m, order, &value, e)))
		return -1;
	bool continues = result->rows && result->outcome->order == order &&
			 !strcmp(result->shard.data, table_text(m->table, SHARD)) &&
			 exact_compare(&value, &result->last_value) > 0;

	if (!continues && open_result(m, order, e))
		return -1;
	if (count > result->scanned - result->trees_in_rows || (!count && result->scanned))
		return error_set(e, "the count does not fit the trees scanned");
	if (!count)
		return 0;
	struct ranking *least = &result->outcome->least;
	struct row *row = ranking_row(least, &value);
	struct position position = { .piece = result->first_shard };

	result->rows++;
	result->trees_in_rows += count;
	result->last_value = value;
	if (row)
		row->count += count;
	if (row && row_wants(least, row, position))
		row_keep(least, row, position, &value, table_text(m->table, TREE));
	return 0;
}

/* In long double, which keeps the printed decimals of a large value. */
static int read_value(struct merger *m, int column, long double factor, struct exact *value, struct error *e)
{
	const char *text = table_text(m->table, column);
	char *end;
	long double wide = strtold(text, &end) * factor;

	*value = (struct exact){ .high = wide, .low = wide - (double)wide };
	return end == text || *end || !isfinite(value->high) ? error_set(e, "\"%s\" is not a number", text) : 0;
}

static int add_summary(struct merger *m, int order, struct error *e)
{
	struct exact least, greatest, sum;

	if (open_result(m, order, e))
		return -1;
	struct outcome *outcome = m->result.outcome;

	if (!m->result.scanned)
		return 0;
	if (read_value(m, LEAST, 1, &least, e) || read_value(m, GREATEST, -1, &greatest, e) ||
	    read_value(m, MEAN, m->result.scanned, &sum, e))
		return -1;
	ranking_row(&outcome->least, &least);
	ranking_row(&outcome->greatest, &greatest);
	outcome->sum = exact_sum(outcome->sum, sum);
	for (int t = 0; t < m->question->threshold_count; t++) {
		uint64_t below;

		if (read_count(m, BELOW + t, &below, e))
			return -1;
		outcome->below[t] += below;
	}
	return 0;
}

/* The first row says what was asked, and all others must agree. */
static int check_question(struct merger *m, struct error *e)
{
	struct question *question = m->question, said = { .report = REPORT_BEST };
	const char *name = table_text(m->table, INDEX), *sense = table_text(m->table, SENSE);
	bool max = !strcmp(sense, "max");

	if (table_has(m->table, THRESHOLDS)) {
		said.report = REPORT_SUMMARY;
		if (thresholds_parse(table_text(m->table, THRESHOLDS), &said, e))
			return -1;
	} else if (!max && strcmp(sense, "min") != 0) {
		return error_set(e, "the sense is \"%s\", neither min nor max", sense);
	}
	if (!question->index.name) {
		*question = said;
		question->top = TOP_MAX;
		if (index_open(&question->index, m->expected->index ? m->expected->index : name,
			       max || m->expected->max, e))
			return -1;
	}
	if (strcmp(name, question->index.name) != 0 || max != question->index.negated)
		return error_set(e, "this result is for the %s of %s, not the %s of %s", max ? "max" : "min", name,
				 question->index.negated ? "max" : "min", question->index.name);
	bool same = said.report == question->report && said.threshold_count == question->threshold_count;

	for (int t = 0; same && t < said.threshold_count; t++)
		same = said.thresholds[t] == question->thresholds[t];
	return same ? 0 : error_set(e, "this result differs from the ones before in --summary or --below");
}

static int add_row(struct merger *m, struct error *e)
{
	int64_t order;

	if (!parse_integer(table_text(m->table, N), &order) || order < 1 || order > GENERATED_ORDER_MAX)
		return error_set(e, "n must be from 1 to %d", GENERATED_ORDER_MAX);
	if (check_question(m, e))
		return -1;
	return m->question->report == REPORT_SUMMARY ? add_summary(m, order, e) : add_best(m, order, e);
}

static int add_table(struct merger *m, const char *path, struct error *e)
{
	struct column columns[BELOW + THRESHOLDS_MAX + 1] = { 0 };
	char below_names[THRESHOLDS_MAX][NUMBER_TEXT_SIZE];
	int status;

	for (int i = 0; i < BELOW; i++)
		columns[i] = (struct column){ column_names[i], .optional = i > SHARD };
	for (int t = 0; t < THRESHOLDS_MAX; t++) {
		snprintf(below_names[t], sizeof below_names[t], "below%d", t + 1);
		columns[BELOW + t] = (struct column){ below_names[t], .optional = true };
	}
	if (!(m->table = table_open(path, columns, e)))
		return -1;
	while ((status = table_next(m->table, e)) > 0)
		if (add_row(m, e)) {
			status = table_fail(m->table, e, "%s", e->text);
			break;
		}
	close_result(m);
	table_close(m->table);
	return status;
}

/* Results from text name no shard, so the number of trees is their only proof. */
static int check_whole(const struct merger *m, struct outcome *outcome, struct error *e)
{
	struct coverage *coverage = &outcome->coverage;
	struct bounds bounds = coverage->mod         ? coverage->bounds
			       : m->expected->bounds ? *m->expected->bounds
						     : BOUNDS_NONE;
	struct grammar grammar;

	if (!coverage->unknown && coverage_check_whole(coverage, e))
		return -1;
	family_build(&grammar, outcome->order, &bounds);
	uint64_t trees = grammar.count;

	grammar_free(&grammar);
	if (outcome->scanned != trees)
		return error_set(
			e, "the results cover %" PRIu64 " trees of %" PRIu64 "%s: a shard is missing or doubled%s",
			outcome->scanned, trees, trees == COUNT_OVERFLOW ? " or more" : "",
			coverage->mod ? "" : ", or -D, -Z and -i are not those of the generator");
	free(coverage->spans.items);
	*coverage = (struct coverage){ 0 };
	return coverage_add(coverage, &bounds, (struct span){ 0, 0 }, 1, e);
}

static int conclude(struct merger *m, struct error *e)
{
	size_t top = m->expected->top ? m->expected->top : MAX(1, MIN(m->most_rows, m->fewest_cut_rows));

	if (!m->ledger->outcomes.count)
		return error_set(e, "there are no results to merge");
	if (top > m->fewest_cut_rows)
		return error_set(e, "--top %zu needs as many rows from each shard, and one has %zu", top,
				 m->fewest_cut_rows);
	for (size_t i = 0; i < m->ledger->outcomes.count; i++) {
		struct outcome *outcome = m->ledger->outcomes.items[i];

		if (check_whole(m, outcome, e))
			return error_prefix(e, "order %d", outcome->order);
		ranking_keep_rows(&outcome->least, top);
	}
	return 0;
}

int merge_results(char **paths, const struct expectation *expected, struct question *question, struct ledger *ledger,
		  struct error *e)
{
	struct merger *m = NEW(struct merger, 1);

	m->expected = expected;
	m->question = question;
	m->ledger = ledger;
	m->fewest_cut_rows = TOP_MAX;
	int status = *paths ? 0 : add_table(m, NULL, e);

	for (; *paths && !status; paths++)
		status = add_table(m, *paths, e);
	if (!status)
		status = conclude(m, e);
	buffer_free(&m->result.shard);
	map_free(&m->marks);
	tree_free(&m->tree);
	free(m);
	return status;
}
