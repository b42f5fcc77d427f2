#include "detect/posts.h"
#include "detect/post_rows.h"
#include <math.h>
#include <stdlib.h>

enum { YEARS_MAX = 500 };

static int64_t instant_s(const struct post_rows *all, const struct post_row *row)
{
	return row->date.clock_s[all->order] - (row->date.zone_s == NO_ZONE ? 0 : row->date.zone_s);
}

static int lay_out_hours(struct posts *posts, const struct post_rows *all, struct error *e)
{
	const struct post_row *first = all->rows.items;
	int64_t last_s = INT64_MIN;

	for (const struct post_row *row = first; row < all->rows.items + all->rows.count; row++) {
		first = instant_s(all, row) < instant_s(all, first) ? row : first;
		last_s = instant_s(all, row) > last_s ? instant_s(all, row) : last_s;
	}
	posts->start_s = instant_s(all, first) - (first->date.clock_s[all->order] % HOUR_S + HOUR_S) % HOUR_S;
	int64_t hours = (last_s - posts->start_s) / HOUR_S + 1, years = hours / (365 * DAY_HOURS);

	if (years >= YEARS_MAX)
		return error_set(e, "the times span %lld years, and the limit is %d", (long long)years, YEARS_MAX);
	posts->hour_count = (int32_t)hours;
	posts->hours = NEW(struct hour, hours + 1);
	return 0;
}

/* Whole multiples of 2^-20 add up exactly, so the map does not depend on the order of the rows. */
static struct globe globe_of(const struct post_rows *all)
{
	double sum[3] = { 0 }, direction[3];

	for (size_t i = 0; i < all->rows.count; i++) {
		globe_direction(all->rows.items[i].north, all->rows.items[i].east, direction);
		for (int axis = 0; axis < 3; axis++)
			sum[axis] += rint(0x1p20 * direction[axis]);
	}
	return globe_about(sum);
}

static int by_position(const void *a, const void *b)
{
	const struct post *p = a, *q = b;

	return p->x_m != q->x_m ? (p->x_m > q->x_m) - (p->x_m < q->x_m) : (p->y_m > q->y_m) - (p->y_m < q->y_m);
}

static void sort_into_hours(struct posts *posts, const struct post_rows *all)
{
	const struct post_row *rows = all->rows.items;
	struct hour *hours = posts->hours;

	for (size_t i = 0; i < posts->count; i++)
		hours[(instant_s(all, &rows[i]) - posts->start_s) / HOUR_S].first_post++;
	for (int32_t hour = 1; hour <= posts->hour_count; hour++)
		hours[hour].first_post += hours[hour - 1].first_post;
	for (size_t i = 0; i < posts->count; i++) {
		struct post post = { rows[i].east, rows[i].north,
				     (int32_t)((instant_s(all, &rows[i]) - posts->start_s) / HOUR_S), 0 };

		if (posts->on_globe)
			globe_to_map(&posts->globe, rows[i].north, rows[i].east, &post.x_m, &post.y_m);
		posts->items[--hours[post.hour].first_post] = post;
		hours[post.hour].zone_s = rows[i].date.zone_s;
	}
	for (int32_t hour = 0; hour <= posts->hour_count; hour++) {
		size_t count = hour < posts->hour_count ? hours[hour + 1].first_post - hours[hour].first_post : 0;

		qsort(posts->items + hours[hour].first_post, count, sizeof *posts->items, by_position);
		if (!count)
			hours[hour].zone_s = hours[hour - 1].zone_s;
	}
}

int posts_read(struct posts *posts, const char *path, int order, struct error *e)
{
	struct post_rows all = { 0 };
	int status = post_rows_read(&all, path, order, e);

	*posts = (struct posts){ .count = all.rows.count, .placeless_rows = all.placeless, .on_globe = all.in_degrees };
	if (!status && !(status = lay_out_hours(posts, &all, e))) {
		if (posts->on_globe)
			posts->globe = globe_of(&all);
		posts->items = NEW(struct post, posts->count);
		sort_into_hours(posts, &all);
	}
	free(all.rows.items);
	return status;
}

void posts_free(struct posts *posts)
{
	free(posts->items);
	free(posts->hours);
}

int64_t posts_clock_s(const struct posts *posts, int32_t hour)
{
	int32_t zone_s = posts->hours[hour].zone_s;

	return posts->start_s + (int64_t)hour * HOUR_S + (zone_s == NO_ZONE ? 0 : zone_s);
}
