#include "detect/post_rows.h"
#include "base/text.h"
#include "io/input.h"
#include "io/table.h"
#include <math.h>
#include <string.h>

enum { TIME, DAY, LAT, LON, X, Y };
static const struct column columns[] = {
	{ "time|timestamp|datetime|date_time|time_utc|created_at|t", "s", true },
	{ "date|day", NULL, true },
	{ "lat|latitude", NULL, true },
	{ "lon|longitude|lng|long", NULL, true },
	{ "x", "m", true },
	{ "y", "m", true },
	{ 0 },
};

struct reader {
	struct table *table;
	bool counts_seconds;       /* the times are plain numbers */
	bool possible[2], differs; /* for each order of day and month; whether the order matters */
	bool has_fractions, beyond_serials;
};

/* Spreadsheets count days from 1900; these are the years 1954 to 2119. */
static const double first_serial = 20000, last_serial = 80000;

static int read_seconds(struct reader *r, struct date *date, struct error *e)
{
	double seconds = NAN;

	if (table_real(r->table, TIME, &seconds, e))
		return -1;
	r->has_fractions |= seconds != floor(seconds);
	r->beyond_serials |= seconds < first_serial || seconds > last_serial;
	/* Seconds from 1970 reach 1e11 in the year 5138, and milliseconds did in 1973. */
	seconds /= fabs(seconds) < 1e11 ? 1 : 1000;
	if (!(fabs(seconds) < 1e11))
		return table_fail(r->table, e, "\"%.60s\" is no time in seconds or milliseconds",
				  table_text(r->table, TIME));
	*date = (struct date){ { (int64_t)floor(seconds), (int64_t)floor(seconds) }, NO_ZONE };
	return 0;
}

static int read_date(struct reader *r, bool is_first, struct date *date, struct error *e)
{
	const char *time = table_text(r->table, TIME), *day = table_text(r->table, DAY);
	char joined[128];

	if (!r->counts_seconds && date_parse(time, date))
		return 0;
	snprintf(joined, sizeof joined, "%.60s %.60s", day, time);
	if (!r->counts_seconds && *day && date_parse(joined, date))
		return 0;
	r->counts_seconds |= is_first && parse_reals(time, ',', (double[2]){ 0 }, 2) > 0;
	if (r->counts_seconds)
		return read_seconds(r, date, e);
	return table_fail(r->table, e, "\"%s\" is no date that is known here; write it like 2014-03-04 17:30:00",
			  text_trim(joined));
}

static int check_date(struct reader *r, const struct date *date, const struct date *first, struct error *e)
{
	for (int order = DAY_FIRST; order <= MONTH_FIRST; order++)
		r->possible[order] &= date->clock_s[order] != NO_DATE;
	r->differs |= date->clock_s[DAY_FIRST] != date->clock_s[MONTH_FIRST];
	if (!r->possible[DAY_FIRST] && !r->possible[MONTH_FIRST])
		return table_fail(r->table, e, "this date has day and month in the other order");
	if ((date->zone_s == NO_ZONE) != (first->zone_s == NO_ZONE))
		return table_fail(r->table, e, "some times have a zone and some have none");
	return 0;
}

static int read_row(struct reader *r, struct post_rows *all, struct error *e)
{
	struct post_row row = { .east = NAN, .north = NAN };

	if (table_real(r->table, all->in_degrees ? LON : X, &row.east, e) ||
	    table_real(r->table, all->in_degrees ? LAT : Y, &row.north, e))
		return -1;
	if (isnan(row.east) && isnan(row.north)) {
		all->placeless++;
		return 0;
	}
	if (isnan(row.east) || isnan(row.north))
		return table_fail(r->table, e, "one of the two coordinates is empty");
	if (fabs(row.north) > (all->in_degrees ? 90 : 1e12) || fabs(row.east) > (all->in_degrees ? 360 : 1e12))
		return table_fail(r->table, e,
				  all->in_degrees ? "there is no latitude %g, longitude %g"
						  : "y %g, x %g is too far out",
				  row.north, row.east);
	if (read_date(r, !all->rows.count, &row.date, e))
		return -1;
	if (all->rows.count == INT32_MAX)
		return table_fail(r->table, e, "there can be at most %d rows", INT32_MAX);
	PUSH(&all->rows, row);
	return check_date(r, &row.date, &all->rows.items->date, e);
}

static int read_rows(struct reader *r, struct post_rows *all, struct error *e)
{
	const struct table *t = r->table;
	const char *name = input_name(table_input(t));
	int status;

	all->in_degrees = table_has(t, LAT) && table_has(t, LON);
	if (!(table_has(t, TIME) || table_has(t, DAY)) || !(all->in_degrees || (table_has(t, X) && table_has(t, Y))))
		return error_set(e, "%s: the table needs the columns time, lat and lon, or time, x and y", name);
	while ((status = table_next(r->table, e)) > 0)
		if (read_row(r, all, e))
			return -1;
	if (status < 0)
		return -1;
	if (!all->rows.count)
		return error_set(e, "%s: there is no row with a place", name);
	if (r->differs && r->possible[DAY_FIRST] && r->possible[MONTH_FIRST])
		return error_set(e, "%s: the dates could have the day or the month first; give --dates dmy or mdy",
				 name);
	if (r->has_fractions && !r->beyond_serials && !strpbrk(table_heading(t, TIME), "_(["))
		return error_set(
			e,
			"%s: the times could be seconds or a spreadsheet's days; name the column time_s, or save them as dates",
			name);
	all->order = r->possible[DAY_FIRST] ? DAY_FIRST : MONTH_FIRST;
	return 0;
}

int post_rows_read(struct post_rows *all, const char *path, int order, struct error *e)
{
	struct reader r = { .table = table_open(path, columns, e),
			    .possible = { order != MONTH_FIRST, order != DAY_FIRST } };
	int status = r.table ? read_rows(&r, all, e) : -1;

	table_close(r.table);
	return status;
}
