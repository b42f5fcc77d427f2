/*
 * Every tree of a run is compared with a limit in floats, a vector at a time.  Rounding never reverses an order, so the
 * floats can only fail to decide; doubles then do, and the trees that may be among the best are weighed exactly.
 */
#include "scan/scanner.h"
#include <float.h>
#include <sys/param.h>

enum { SIFTED_AT_ONCE = 128, WEIGHED_HEADS = 1 << 18 };

/* Where ties are many, the same heads are weighed again and again. */
struct weighed_head {
	uint32_t section, head;
	int branches;
	struct exact value;
};

/* The part of a run that lies in one page. */
struct tile {
	const struct run *run;
	struct run_start start;
	const struct page *page;
	uint32_t page_first, first, end;
};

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

/* Under the run's root, with its edge.  The lane's tree must hold the run's rest. */
static const struct exact *weigh_head(const struct scanner *s, struct lane *lane, const struct run *run, uint32_t head)
{
	struct worker *w = lane->state;

	if (!w->weighed_heads)
		w->weighed_heads = NEW(struct weighed_head, WEIGHED_HEADS);
	struct weighed_head *known = &w->weighed_heads[(head + (unsigned)run->branches * 40503) % WEIGHED_HEADS];

	if (known->section != s->sections || known->head != head || known->branches != run->branches) {
		run_place_head(s->values->catalog, head, &lane->tree);
		*known = (struct weighed_head){ s->sections, head, run->branches,
						scales_weigh_edges(&w->scales, &s->question->index, &lane->tree, 1,
								   1 + run_head_size(s->values->catalog, run)) };
	}
	return &known->value;
}

static struct exact weigh_rest(const struct scanner *s, struct lane *lane, const struct run *run)
{
	const struct catalog *catalog = s->values->catalog;
	struct worker *w = lane->state;

	tree_resize(&lane->tree, w->outcome->order);
	run_place_head(catalog, run->first, &lane->tree);
	run_place_rest(catalog, run, &lane->tree);
	return scales_weigh_edges(&w->scales, &s->question->index, &lane->tree, 1 + run_head_size(catalog, run),
				  lane->tree.order);
}

static void rank_contender(const struct scanner *s, struct lane *lane, const struct tile *tile, uint32_t head,
			   struct exact rest, bool greatest)
{
	struct worker *w = lane->state;
	struct ranking *ranking = greatest ? &w->outcome->greatest : &w->outcome->least;
	struct position position = { lane->position.piece, tile->start.position + head - tile->run->first };
	struct exact value = exact_sum(rest, *weigh_head(s, lane, tile->run, head));

	value = greatest ? exact_negated(value) : value;
	struct row *row = count_in(ranking, &value, position);

	if (!row)
		return;
	run_place_head(s->values->catalog, head, &lane->tree);
	keep_in(w, ranking, row, &value, &lane->tree, position);
	update_cuts(s, w);
}

static void sift(const struct scanner *s, struct lane *lane, const struct tile *tile, bool greatest)
{
	const struct worker *w = lane->state;
	struct exact rest = weigh_rest(s, lane, tile->run);

	for (struct tile part = *tile; part.first < tile->end; part.first = part.end) {
		uint32_t contenders[SIFTED_AT_ONCE], count = 0;

		part.end = MIN(tile->end, part.first + SIFTED_AT_ONCE);
		if (!has_contender(s, w, &part, greatest))
			continue;
		for (uint32_t i = part.first; i < part.end; i++) {
			double value = tile->start.rest_value + tile->page->wide[i];

			contenders[count] = tile->page_first + i;
			count += greatest ? value >= w->greatest_cut : value <= w->least_cut;
		}
		for (uint32_t i = 0; i < count; i++)
			rank_contender(s, lane, tile, contenders[i], rest, greatest);
	}
}

static void summarise_tile(const struct scanner *s, struct lane *lane, const struct tile *tile)
{
	struct worker *w = lane->state;
	const long double *sum_before = tile->page->sum_before;

	w->sum += (long double)tile->start.rest_value * (tile->end - tile->first) +
		  (sum_before[tile->end] - sum_before[tile->first]);
	for (int t = 0; t < s->question->threshold_count; t++)
		w->outcome->below[t] += count_below(s, tile, w->thresholds[t]);
	if (has_contender(s, w, tile, true))
		sift(s, lane, tile, true);
}

/* Runs with one root degree and one end. */
static void scan_runs(const struct scanner *s, struct lane *lane, const struct run *runs,
		      const struct run_start *starts, size_t count)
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
			if (has_contender(s, w, &tile, false))
				sift(s, lane, &tile, false);
			if (s->question->report == REPORT_SUMMARY)
				summarise_tile(s, lane, &tile);
		}
	}
}

void scan_deferred(const struct scanner *s, struct lane *lane)
{
	struct worker *w = lane->state;

	if (w->deferred.runs.count)
		scan_runs(s, lane, w->deferred.runs.items, w->starts, w->deferred.runs.count);
	run_list_clear(&w->deferred);
}

int scan_run(struct consumer *consumer, struct lane *lane, const struct run *run)
{
	const struct scanner *s = (struct scanner *)consumer;
	struct worker *w = lane->state;

	if (!s->values)
		return lane_unroll(lane, run);
	struct run_start start = { values_of_rest(s->values, run, run->branches + 1), lane->position.tree };
	const struct run *waiting = w->deferred.runs.items;

	turn_to_order(s, w, lane->flow->section->order);
	if (run->end - run->first <= PAGE_ENTRIES) {
		scan_runs(s, lane, run, &start, 1);
		return 0;
	}
	if (w->deferred.runs.count == DEFERRED_RUNS_MAX ||
	    (w->deferred.runs.count && (waiting->branches != run->branches || waiting->end != run->end)))
		scan_deferred(s, lane);
	w->starts[w->deferred.runs.count] = start;
	run_list_add(&w->deferred, run);
	return 0;
}
