#include "scan/scan.h"
#include "format/graph6.h"
#include "par/ranks.h"
#include "scan/scanner.h"
#include <stdlib.h>
#include <sys/param.h>

static struct term_range range_at(const struct scanner *s, int order)
{
	return s->terms.range[MIN(order, TABLED_ORDER_MAX)];
}

void update_cuts(const struct scanner *s, struct worker *w)
{
	int order = w->outcome->order;

	w->least_cut = term_range_cut(range_at(s, order), order, ranking_worst(&w->outcome->least));
	w->greatest_cut = -term_range_cut(range_at(s, order), order, ranking_worst(&w->outcome->greatest));
}

static void settle_sum(struct worker *w)
{
	if (w->outcome)
		w->outcome->sum =
			exact_sum(w->outcome->sum, (struct exact){ .high = w->sum, .low = w->sum - (double)w->sum });
	w->sum = 0;
}

/* A value within the tolerance of a threshold equals it, and is not below it. */
void turn_to_order(const struct scanner *s, struct worker *w, int order)
{
	if (w->outcome && w->outcome->order == order)
		return;
	settle_sum(w);
	w->outcome = ledger_outcome(&w->ledger, s->question, order);
	update_cuts(s, w);
	for (int t = 0; t < s->question->threshold_count; t++) {
		double threshold = s->question->thresholds[t];

		w->thresholds[t] =
			threshold - FORMULA_TOLERANCE * term_range_magnitude(range_at(s, order), order, threshold);
	}
}

struct row *count_in(struct ranking *ranking, const struct exact *value, struct position position)
{
	struct row *row = ranking_row(ranking, value);

	if (!row)
		return NULL;
	row->count++;
	return row_wants(ranking, row, position) ? row : NULL;
}

void keep_in(struct worker *w, const struct ranking *ranking, struct row *row, const struct exact *value,
	     const struct tree *tree, struct position position)
{
	w->sparse6.size = 0;
	sparse6_put(tree, &w->sparse6);
	row_keep(ranking, row, position, value, w->sparse6.data);
}

static void rank_tree(struct lane *lane, struct ranking *ranking, struct exact value, const struct tree *tree)
{
	struct row *row = count_in(ranking, &value, lane->position);

	if (row)
		keep_in(lane->state, ranking, row, &value, tree, lane->position);
}

static int scan_tree(struct consumer *consumer, struct lane *lane, const struct tree *tree)
{
	const struct scanner *s = (struct scanner *)consumer;
	struct worker *w = lane->state;
	bool summary = s->question->report == REPORT_SUMMARY;
	double value = tree->order <= TABLED_ORDER_MAX ? s->tree_kernels->value(&s->terms, tree) : NAN;

	turn_to_order(s, w, tree->order);
	w->outcome->scanned++;
	if (!(value > w->least_cut) || (summary && value >= w->greatest_cut)) {
		struct exact exact;

		if (scales_weigh(&w->scales, &s->question->index, tree, &exact, &lane->error))
			return -1;
		rank_tree(lane, &w->outcome->least, exact, tree);
		if (summary)
			rank_tree(lane, &w->outcome->greatest, exact_negated(exact), tree);
		update_cuts(s, w);
		value = isnan(value) ? exact.high : value;
	}
	if (summary)
		w->sum += value;
	for (int t = 0; t < s->question->threshold_count; t++)
		w->outcome->below[t] += value < w->thresholds[t];
	return 0;
}

static int end_piece(struct consumer *consumer, struct lane *lane)
{
	scan_deferred((struct scanner *)consumer, lane);
	settle_sum(lane->state);
	return 0;
}

static int begin_section(struct consumer *consumer, const struct section *section, struct error *e)
{
	struct scanner *s = (struct scanner *)consumer;

	values_close(s->values);
	s->values = NULL;
	s->sections++;
	s->saw_single_trees |= !section->catalog;
	if (!section->catalog)
		return 0;
	struct coverage *coverage = &ledger_outcome(s->ledger, s->question, section->order)->coverage;
	struct span span = { section->shard.res, section->shard.res };

	if (coverage_add(coverage, &section->bounds, span, section->shard.mod, e))
		coverage->unknown = true;
	if (terms_are_defined(&s->terms, section->order, section->bounds.max_degree))
		s->values = values_open(&s->terms, section->catalog, s->question->report == REPORT_SUMMARY);
	return 0;
}

static void free_worker(void *state)
{
	struct worker *w = state;

	ledger_free(&w->ledger);
	free(w->weighed_heads);
	run_list_free(&w->deferred);
	buffer_free(&w->sparse6);
}

static void free_scanner(struct consumer *consumer)
{
	values_close(((struct scanner *)consumer)->values);
}

struct consumer *scanner(const struct question *question, struct ledger *ledger)
{
	struct scanner *s = alloc_aligned(1, sizeof *s);

	s->question = question;
	s->ledger = ledger;
	s->kernels = ISA_PICK(slice_kernels);
	s->tree_kernels = ISA_PICK(tree_kernels);
	terms_fill(&s->terms, &question->index);
	s->consumer = (struct consumer){
		.state_size = sizeof(struct worker),
		.begin = begin_section,
		.run = scan_run,
		.tree = scan_tree,
		.end_piece = end_piece,
		.free_state = free_worker,
		.free = free_scanner,
	};
	return &s->consumer;
}

void scan_gather(struct flow *flow)
{
	struct scanner *s = (struct scanner *)flow->consumer;
	struct buffer mine = { 0 }, all = { 0 };

	for (int i = 0; i < flow->threads; i++)
		ledger_pack(&((struct worker *)flow->lanes[i]->state)->ledger, &mine);
	ranks_gather(mine.data, mine.size, &all);
	ledger_add_packed(s->ledger, s->question, &all);
	for (size_t i = 0; i < s->ledger->outcomes.count; i++)
		s->ledger->outcomes.items[i]->coverage.unknown |= s->saw_single_trees;
	buffer_free(&mine);
	buffer_free(&all);
}
