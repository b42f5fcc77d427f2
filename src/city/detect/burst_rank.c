/* From the scan's many overlapping bursts to a ranked few. */
#include "detect/burst.h"
#include <stdlib.h>

/* Fitting can reorder bursts, so more are fitted than are wanted. */
enum { FITTED_PER_WANTED = 4, FITTED_MIN = 200 };

struct chosen {
	burst_list *by_day; /* of their first hour */
	int32_t day_count, reach_days;
};

static int best_first(const void *a, const void *b)
{
	const struct burst *p = a, *q = b;

	if (p->score != q->score)
		return p->score < q->score ? 1 : -1;
	return p->first_hour != q->first_hour ? p->first_hour - q->first_hour : (p->x_m > q->x_m) - (p->x_m < q->x_m);
}

static void sort(burst_list *list)
{
	if (list->count)
		qsort(list->items, list->count, sizeof *list->items, best_first);
}

static struct chosen none_chosen(const struct geogrid *grid, int longest_hours)
{
	int32_t day_count = grid->posts->hour_count / DAY_HOURS + 1;

	return (struct chosen){ NEW(burst_list, day_count), day_count, longest_hours / DAY_HOURS + 1 };
}

static void chosen_free(struct chosen *chosen)
{
	for (int32_t day = 0; day < chosen->day_count; day++)
		free(chosen->by_day[day].items);
	free(chosen->by_day);
}

static bool overlap(const struct burst *a, const struct burst *b)
{
	return a->first_hour < b->end_hour && b->first_hour < a->end_hour &&
	       hypot(a->x_m - b->x_m, a->y_m - b->y_m) <= a->radius_m + b->radius_m + 1;
}

static bool is_free(const struct chosen *chosen, const struct burst *burst)
{
	int32_t own_day = burst->first_hour / DAY_HOURS;

	for (int32_t day = own_day - chosen->reach_days; day <= own_day + chosen->reach_days; day++)
		for (size_t i = 0; day >= 0 && day < chosen->day_count && i < chosen->by_day[day].count; i++)
			if (overlap(burst, &chosen->by_day[day].items[i]))
				return false;
	return true;
}

static burst_list fit_best(const struct geogrid *grid, int longest_hours, size_t wanted)
{
	burst_list rough = bursts_in_regions(grid, longest_hours), fitted = { 0 };
	struct chosen chosen = none_chosen(grid, longest_hours);

	sort(&rough);
	for (size_t i = 0; i < rough.count && fitted.count < FITTED_MIN + FITTED_PER_WANTED * wanted; i++) {
		if (!is_free(&chosen, &rough.items[i]))
			continue;
		struct burst burst = burst_fit(grid, rough.items[i], longest_hours);

		PUSH(&chosen.by_day[rough.items[i].first_hour / DAY_HOURS], burst);
		if (burst.score > 0)
			PUSH(&fitted, burst);
	}
	chosen_free(&chosen);
	free(rough.items);
	return fitted;
}

burst_list bursts_ranked(const struct geogrid *grid, int longest_hours, size_t wanted)
{
	burst_list fitted = fit_best(grid, longest_hours, wanted), ranked = { 0 };
	struct chosen chosen = none_chosen(grid, longest_hours);
	double days_as_good = 0;

	sort(&fitted);
	for (struct burst *b = fitted.items; fitted.count && b < fitted.items + fitted.count && ranked.count < wanted;
	     b++) {
		burst_list *day = &chosen.by_day[b->first_hour / DAY_HOURS];

		if (!is_free(&chosen, b))
			continue;
		days_as_good += !day->count;
		b->p = fmin(1, days_as_good / (double)grid->calendar.watched_days);
		PUSH(day, *b);
		PUSH(&ranked, *b);
	}
	chosen_free(&chosen);
	free(fitted.items);
	return ranked;
}
