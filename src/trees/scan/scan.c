/*
 * Every tree is compared with a limit in floats, a vector at a time.  Rounding never reverses an order, so the floats
 * can only fail to decide; doubles then do, and the few trees that may be among the best are weighed exactly.
 */
#include "scan/scan.h"
#include "format/graph6.h"
#include "par/ranks.h"
#include "scan/values.h"
#include "shape/kernels.h"
#include <float.h>
#include <stdlib.h>
#include <sys/param.h>

enum { DEFERRED_RUNS_MAX = 64, SIFTED_AT_ONCE = 128 };

struct scanner {
	struct consumer consumer;
	const struct question *question;
	struct ledger *ledger;
	const struct slice_kernels *kernels;
	const struct tree_kernels *tree_kernels;
	struct terms terms;
	struct values *values; /* of the section's catalog; NULL if its trees must be taken one by one */
	bool saw_single_trees;
};

struct run_start {
	double rest_value;
	uint64_t position;
};

struct worker {
	struct ledger ledger;
	struct outcome *outcome; /* of the order at hand, with its limits in doubles */
	double least_cut, greatest_cut, thresholds[THRESHOLDS_MAX];
	long double sum; /* not yet in the outcome */

	/* Long runs wait, so that they pass over each page together. */
	struct run_list deferred;
	struct run_start starts[DEFERRED_RUNS_MAX];

	struct scales scales;
	struct buffer sparse6;
};

/* The part of a run that lies in one page. */
struct tile {
	const struct run *run;
	struct run_start start;
	const struct page *page;
	uint32_t page_first, first, end;
};

static struct term_range range_at(const struct scanner *s, int order)
{
	return s->terms.range[MIN(order, TABLED_ORDER_MAX)];
}

static void update_cuts(const struct scanner *s, struct worker *w)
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
static void turn_to_order(const struct scanner *s, struct worker *w, int order)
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

static void rank_tree(struct worker *w, struct ranking *ranking, struct exact value, const struct tree *tree,
		      struct position position)
{
	struct row *row = ranking_row(ranking, &value);

	if (!row)
		return;
	row->count++;
	if (row_wants(ranking, row, position)) {
		w->sparse6.size = 0;
		sparse6_put(tree, &w->sparse6);
		row_keep(ranking, row, position, &value, w->sparse6.data);
	}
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
		rank_tree(w, &w->outcome->least, exact, tree, lane->position);
		if (summary)
			rank_tree(w, &w->outcome->greatest, exact_negated(exact), tree, lane->position);
		update_cuts(s, w);
		value = isnan(value) ? exact.high : value;
	}
	if (summary)
		w->sum += value;
	for (int t = 0; t < s->question->threshold_count; t++)
		w->outcome->below[t] += value < w->thresholds[t];
	return 0;
}

static uint32_t count_surely_below(const struct scanner *s, const struct tile *tile, double limit)
{
	return s->kernels->count_below(tile->page->narrow, tile->first, tile->end,
				       narrowed(limit - tile->start.rest_value));
}

static uint32_t count_perhaps_not_above(const struct scanner *s, const struct tile *tile, double limit)
{
	float narrow = narrowed(limit - tile->start.rest_value);

	narrow += fabsf(narrow) * FLT_EPSILON + FLT_MIN;
	return s->kernels->count_below(tile->page->narrow, tile->first, tile->end, narrow);
}

static uint32_t count_below(const struct scanner *s, const struct tile *tile, double limit)
{
	uint32_t count = count_surely_below(s, tile, limit);

	if (count == tile->end - tile->first || count == count_perhaps_not_above(s, tile, limit))
		return count;
	return s->kernels->count_below_wide(tile->page->wide, tile->first, tile->end, limit - tile->start.rest_value);
}

static bool has_contender(const struct scanner *s, const struct worker *w, const struct tile *tile, bool greatest)
{
	return greatest ? count_surely_below(s, tile, w->greatest_cut) < tile->end - tile->first
			: count_perhaps_not_above(s, tile, w->least_cut) > 0;
}

static int weigh_contender(const struct scanner *s, struct lane *lane, const struct tile *tile, uint32_t i,
			   bool greatest)
{
	struct worker *w = lane->state;
	uint32_t head = tile->page_first + i;
	struct position position = { lane->position.piece, tile->start.position + head - tile->run->first };
	struct exact value;

	run_place_head(s->values->catalog, head, &lane->tree);
	run_place_rest(s->values->catalog, tile->run, &lane->tree);
	if (scales_weigh(&w->scales, &s->question->index, &lane->tree, &value, &lane->error))
		return -1;
	rank_tree(w, greatest ? &w->outcome->greatest : &w->outcome->least, greatest ? exact_negated(value) : value,
		  &lane->tree, position);
	update_cuts(s, w);
	return 0;
}

static int sift(const struct scanner *s, struct lane *lane, const struct tile *tile, bool greatest)
{
	const struct worker *w = lane->state;

	tree_resize(&lane->tree, w->outcome->order);
	for (struct tile part = *tile; part.first < tile->end; part.first = part.end) {
		part.end = MIN(tile->end, part.first + SIFTED_AT_ONCE);
		if (!has_contender(s, w, &part, greatest))
			continue;
		for (uint32_t i = part.first; i < part.end; i++) {
			double value = tile->start.rest_value + tile->page->wide[i];
			bool contends = greatest ? value >= w->greatest_cut : value <= w->least_cut;

			if (contends && weigh_contender(s, lane, tile, i, greatest))
				return -1;
		}
	}
	return 0;
}

static int summarise_tile(const struct scanner *s, struct lane *lane, const struct tile *tile)
{
	struct worker *w = lane->state;
	const long double *sum_before = tile->page->sum_before;

	w->sum += (long double)tile->start.rest_value * (tile->end - tile->first) +
		  (sum_before[tile->end] - sum_before[tile->first]);
	for (int t = 0; t < s->question->threshold_count; t++)
		w->outcome->below[t] += count_below(s, tile, w->thresholds[t]);
	return has_contender(s, w, tile, true) ? sift(s, lane, tile, true) : 0;
}

/* Runs with one root degree and one end. */
static int scan_runs(const struct scanner *s, struct lane *lane, const struct run *runs, const struct run_start *starts,
		     size_t count)
{
	struct worker *w = lane->state;
	uint32_t first = runs->first;

	for (size_t i = 1; i < count; i++)
		first = MIN(first, runs[i].first);
	for (uint32_t at = first - first % PAGE_ENTRIES; at < runs->end; at += PAGE_ENTRIES) {
		const struct page *page = values_page(s->values, runs->branches + 1, at / PAGE_ENTRIES);
		uint32_t end = MIN(runs->end - at, PAGE_ENTRIES);

		for (size_t i = 0; i < count; i++) {
			struct tile tile = { &runs[i], starts[i], page, at, MAX(runs[i].first, at) - at, end };

			if (tile.first >= end)
				continue;
			w->outcome->scanned += end - tile.first;
			if (has_contender(s, w, &tile, false) && sift(s, lane, &tile, false))
				return -1;
			if (s->question->report == REPORT_SUMMARY && summarise_tile(s, lane, &tile))
				return -1;
		}
	}
	return 0;
}

static int scan_deferred(const struct scanner *s, struct lane *lane)
{
	struct worker *w = lane->state;
	size_t count = w->deferred.runs.count;

	run_list_clear(&w->deferred);
	return count ? scan_runs(s, lane, w->deferred.runs.items, w->starts, count) : 0;
}

static int scan_run(struct consumer *consumer, struct lane *lane, const struct run *run)
{
	const struct scanner *s = (struct scanner *)consumer;
	struct worker *w = lane->state;

	if (!s->values)
		return lane_unroll(lane, run);
	struct run_start start = { values_of_rest(s->values, run, run->branches + 1), lane->position.tree };
	const struct run *waiting = w->deferred.runs.items;

	turn_to_order(s, w, lane->flow->section->order);
	if (run->end - run->first <= PAGE_ENTRIES)
		return scan_runs(s, lane, run, &start, 1);
	if (w->deferred.runs.count == DEFERRED_RUNS_MAX ||
	    (w->deferred.runs.count && (waiting->branches != run->branches || waiting->end != run->end)))
		if (scan_deferred(s, lane))
			return -1;
	w->starts[w->deferred.runs.count] = start;
	run_list_add(&w->deferred, run);
	return 0;
}

static int end_piece(struct consumer *consumer, struct lane *lane)
{
	int status = scan_deferred((struct scanner *)consumer, lane);

	settle_sum(lane->state);
	return status;
}

static int begin_section(struct consumer *consumer, const struct section *section, struct error *e)
{
	struct scanner *s = (struct scanner *)consumer;

	values_close(s->values);
	s->values = NULL;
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
