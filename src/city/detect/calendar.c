#include "detect/calendar.h"
#include <math.h>
#include <stdlib.h>

/* A season is long enough to show its weekends, and full enough to show its places. */
enum { SEASON_HOURS_MIN = 6 * 7 * DAY_HOURS, SEASON_POSTS_MIN = 20000 };

/* A silence is a gap in the record when it is this long, and that many times the ninth decile of silences. */
enum { GAP_HOURS_MIN = 2 * DAY_HOURS, GAP_OVER_DECILE = 20 };

/* How far chance alone puts the upper quartile above the mean. */
static const double quartile_deviations = 0.6745;

typedef ARRAY(uint32_t) count_list;

static int rising(const void *a, const void *b)
{
	return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

/* Frees the list. */
static uint32_t quantile(count_list *list, double share)
{
	if (!list->count)
		return 0;
	qsort(list->items, list->count, sizeof *list->items, rising);
	uint32_t value = list->items[(size_t)(share * (double)(list->count - 1))];

	free(list->items);
	return value;
}

static uint32_t posts_in(const struct posts *posts, int32_t hour)
{
	return posts->hours[hour + 1].first_post - posts->hours[hour].first_post;
}

/* Mark the watched hours with a slot of 1, and count them. */
static size_t mark_watched(const struct posts *posts, uint32_t *slot_of_hour)
{
	count_list silences = { 0 };
	size_t watched = 0;

	for (size_t i = 1; i < posts->count; i++)
		if (posts->items[i].hour > posts->items[i - 1].hour)
			PUSH(&silences, posts->items[i].hour - posts->items[i - 1].hour);
	double gap_hours = fmax(GAP_HOURS_MIN, GAP_OVER_DECILE * quantile(&silences, 0.9));

	for (int32_t hour = 0, last = -1; hour < posts->hour_count; hour++) {
		if (!posts_in(posts, hour))
			continue;
		for (int32_t at = hour - last > gap_hours ? hour : last + 1; at <= hour; at++, watched++)
			slot_of_hour[at] = 1;
		last = hour;
	}
	return watched;
}

static uint32_t slot_in_season(int64_t clock_s)
{
	const int64_t week_hours = 7 * DAY_HOURS, monday_to_1970_hours = 3 * DAY_HOURS;
	int64_t hour = (((int64_t)floor((double)clock_s / HOUR_S) + monday_to_1970_hours) % week_hours + week_hours) %
		       week_hours;

	return hour % DAY_HOURS + (hour / DAY_HOURS >= 5 ? DAY_HOURS : 0);
}

struct day {
	int32_t first_hour, end_hour;
	uint32_t kind, posts; /* each kind of day in each season has DAY_HOURS slots in a row */
};

static double mean_day(const struct calendar *calendar, uint32_t kind)
{
	const struct slot *slots = calendar->slots + 1 + kind * DAY_HOURS;
	double mean = 0;

	for (int i = 0; i < DAY_HOURS; i++)
		mean += slots[i].hours ? (double)slots[i].posts / slots[i].hours : 0;
	return mean;
}

static void find_lifts(struct calendar *calendar, const struct posts *posts)
{
	size_t kind_count = 2 * calendar->season_count;
	count_list *totals = NEW(count_list, kind_count);
	double *busy_day = NEW(double, kind_count);
	ARRAY(struct day) days = { 0 };
	struct day today = { 0 };

	for (int32_t hour = 0; hour < posts->hour_count; hour++) {
		uint32_t slot = calendar->slot_of_hour[hour];

		today.posts += posts_in(posts, hour);
		if (slot == UNWATCHED_SLOT || (slot % DAY_HOURS && hour + 1 < posts->hour_count))
			continue;
		today.end_hour = hour + 1;
		today.kind = (slot - 1) / DAY_HOURS;
		PUSH(&totals[today.kind], today.posts);
		PUSH(&days, today);
		today = (struct day){ .first_hour = hour + 1 };
	}
	for (size_t kind = 0; kind < kind_count; kind++)
		busy_day[kind] = quantile(&totals[kind], 0.75);
	for (const struct day *day = days.items; day < days.items + days.count; day++) {
		double mean = mean_day(calendar, day->kind);
		double level = fmin(day->posts, busy_day[day->kind]) - quartile_deviations * sqrt(mean);

		for (int32_t hour = day->first_hour; hour < day->end_hour; hour++)
			calendar->lift_of_hour[hour] = mean > 0 && level > mean ? (float)(level / mean) : 1;
	}
	free(days.items);
	free(busy_day);
	free(totals);
}

struct calendar calendar_of(const struct posts *posts)
{
	struct calendar c = { .slot_of_hour = NEW(uint32_t, posts->hour_count) };
	size_t watched = mark_watched(posts, c.slot_of_hour), passed = 0;

	c.watched_days = (watched + DAY_HOURS - 1) / DAY_HOURS;
	c.season_count =
		(size_t)fmax(1, fmin((double)watched / SEASON_HOURS_MIN, (double)posts->count / SEASON_POSTS_MIN));
	c.slot_count = 1 + c.season_count * SEASON_SLOTS;
	c.slots = NEW(struct slot, c.slot_count);
	for (int32_t hour = 0; hour < posts->hour_count; hour++) {
		if (c.slot_of_hour[hour] == UNWATCHED_SLOT)
			continue;
		size_t season = passed++ * c.season_count / watched;
		uint32_t slot = 1 + season * SEASON_SLOTS + slot_in_season(posts_clock_s(posts, hour));

		c.slot_of_hour[hour] = slot;
		c.slots[slot].hours++;
		c.slots[slot].posts += posts_in(posts, hour);
	}
	c.lift_of_hour = NEW(float, posts->hour_count);
	find_lifts(&c, posts);
	return c;
}

void calendar_free(struct calendar *calendar)
{
	free(calendar->slot_of_hour);
	free(calendar->lift_of_hour);
	free(calendar->slots);
}
