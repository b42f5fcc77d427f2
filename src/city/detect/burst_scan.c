/* The scan over the grid's regions, from the places upwards.  It visits only the hours that have posts. */
#include "detect/burst.h"
#include <stdlib.h>

/* Below this, chance alone gives several a day. */
static const double score_min = 3;

struct busy_hour {
	int32_t hour;
	uint32_t count;
	double left_out; /* what these posts add to their own baseline */
};
typedef ARRAY(struct busy_hour) busy_list;

struct history {
	busy_list busy;
	double *usual; /* by slot */
};

struct scan {
	const struct geogrid *grid;
	int longest_hours;
	busy_list *of_place;
	burst_list found;
};

static void add_busy(busy_list *list, struct busy_hour more)
{
	struct busy_hour *last = list->count ? &list->items[list->count - 1] : NULL;

	if (!last || last->hour != more.hour) {
		PUSH(list, more);
		return;
	}
	last->count += more.count;
	last->left_out += more.left_out;
}

/* Frees both. */
static struct history joined(struct history a, struct history b, size_t slot_count)
{
	struct history both = { .usual = a.usual };

	RESERVE(&both.busy, a.busy.count + b.busy.count);
	for (size_t i = 0, j = 0; i < a.busy.count || j < b.busy.count;) {
		bool from_a = j == b.busy.count || (i < a.busy.count && a.busy.items[i].hour <= b.busy.items[j].hour);

		add_busy(&both.busy, from_a ? a.busy.items[i++] : b.busy.items[j++]);
	}
	for (size_t slot = 0; slot < slot_count; slot++)
		both.usual[slot] += b.usual[slot];
	free(a.busy.items);
	free(b.busy.items);
	free(b.usual);
	return both;
}

/* The runs that start at the first of these hours. */
static void try_runs(const struct scan *scan, const struct busy_hour *busy, const struct busy_hour *end,
		     const double *usual, struct burst *best)
{
	const struct calendar *calendar = &scan->grid->calendar;
	int32_t first = busy->hour, hour = first;
	double count = 0, expected = 0;

	for (; busy < end && busy->hour < first + scan->longest_hours; busy++) {
		for (; hour <= busy->hour; hour++)
			expected += usual[calendar->slot_of_hour[hour]] * calendar->lift_of_hour[hour];
		count += busy->count;
		expected -= busy->left_out;
		/* A run does better without a start that has no excess. */
		if (count <= expected)
			break;
		if (burst_improve(best, count, expected)) {
			best->first_hour = first;
			best->end_hour = hour;
		}
	}
}

static void scan_history(struct scan *scan, const struct region *region, const struct history *history)
{
	const struct busy_hour *busy = history->busy.items, *end = busy + history->busy.count;

	while (busy < end) {
		struct burst best = { region->x_m, region->y_m, region->radius_m, .score = score_min };

		for (int32_t day = busy->hour / DAY_HOURS; busy < end && busy->hour / DAY_HOURS == day; busy++)
			try_runs(scan, busy, end, history->usual, &best);
		if (best.count)
			PUSH(&scan->found, best);
	}
}

static struct history scan_region(struct scan *scan, size_t at)
{
	const struct region *region = &scan->grid->regions.items[at];
	size_t slot_count = scan->grid->calendar.slot_count;
	struct history history;

	if (region->part_count) {
		history = scan_region(scan, region->parts[0]);
		for (uint32_t i = 1; i < region->part_count; i++)
			history = joined(history, scan_region(scan, region->parts[i]), slot_count);
	} else {
		history = (struct history){ scan->of_place[region->first_place], NEW(double, slot_count) };
		for (size_t slot = 0; slot < slot_count; slot++)
			history.usual[slot] = scan->grid->usual[region->first_place * slot_count + slot].all;
	}
	scan_history(scan, region, &history);
	return history;
}

burst_list bursts_in_regions(const struct geogrid *grid, int longest_hours)
{
	struct scan scan = { grid, longest_hours, .of_place = NEW(busy_list, grid->region_of_place.count) };
	const struct posts *posts = grid->posts;

	for (const struct post *p = posts->items; p < posts->items + posts->count; p++)
		add_busy(&scan.of_place[p->place],
			 (struct busy_hour){ p->hour, 1, geogrid_usual(grid, p->place, p->hour).each });
	struct history all = scan_region(&scan, grid->regions.count - 1);

	free(all.busy.items);
	free(all.usual);
	free(scan.of_place);
	return scan.found;
}
