#include "detect/dates.h"
#include "base/alloc.h"
#include "base/text.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* For each spelling, its form with the day first and, where it is open to doubt, with the month first. */
static const char *const day_forms[][2] = {
	{ "%Y-%m-%d" },
	{ "%Y/%m/%d" },
	{ "%Y.%m.%d" },
	{ "%d.%m.%Y" },
	{ "%d/%m/%Y", "%m/%d/%Y" },
	{ "%d-%m-%Y", "%m-%d-%Y" },
	{ "%d %b %Y" },
	{ "%d-%b-%Y" },
	{ "%d/%b/%Y" },
	{ "%b %d, %Y" },
	{ "%b %d %Y" },
	{ "%Y%m%d" },
	{ "%d.%m.%y" },
	{ "%d/%m/%y", "%m/%d/%y" },
	{ "%d-%b-%y" },
	{ "%a, %d %b %Y" },
	{ "%a, %b %d, %Y" },
};
static const char *const clock_forms[] = { "%H:%M:%S", "%H:%M", "%I:%M:%S %p", "%I:%M %p", "%H%M%S", "" };

static bool parse_zone(const char *text, int32_t *zone_s)
{
	struct tm zone = { 0 };

	text += strspn(text, " ");
	*zone_s = *text ? 0 : NO_ZONE;
	if (!strncmp(text, "UTC", 3) || !strncmp(text, "GMT", 3))
		text += 3;
	if (!*text)
		return true;
	text = strptime(text, "%z", &zone);
	*zone_s = (int32_t)zone.tm_gmtoff;
	return text && !*text;
}

static bool parse_clock(const char *text, int64_t *since_midnight_s, int32_t *zone_s)
{
	text += strspn(text, "T ,:");
	for (size_t i = 0; i < COUNT_OF(clock_forms); i++) {
		struct tm clock = { 0 };
		const char *rest = strptime(text, clock_forms[i], &clock);

		if (rest && (*rest == '.' || *rest == ','))
			rest += 1 + strspn(rest + 1, "0123456789");
		if (rest && parse_zone(rest, zone_s)) {
			*since_midnight_s = clock.tm_hour * HOUR_S + clock.tm_min * 60 + clock.tm_sec;
			return true;
		}
	}
	return false;
}

static int64_t parse_as(const char *text, const char *form, int32_t *zone_s)
{
	struct tm day = { 0 };
	const char *rest = strptime(text, form, &day);
	int64_t since_midnight_s;
	int day_of_month = day.tm_mday;

	/* strptime() takes 14 for a year of four digits, and 30 February for a day. */
	if (!rest || day.tm_year < 1000 - 1900 || !parse_clock(rest, &since_midnight_s, zone_s))
		return NO_DATE;
	int64_t midnight_s = timegm(&day);

	return day.tm_mday == day_of_month ? midnight_s + since_midnight_s : NO_DATE;
}

bool date_parse(const char *text, struct date *date)
{
	/* A file seldom changes its spelling. */
	static _Thread_local size_t last_form;
	size_t digits = strspn(text, "0123456789");

	/* 20140304 and 20140304173000 are dates; other long numbers count seconds. */
	if (digits > 4 && !((digits == 8 || digits == 14) && (text_starts(text, "19") || text_starts(text, "20"))))
		return false;
	for (size_t i = 0; i < COUNT_OF(day_forms); i++) {
		size_t at = (last_form + i) % COUNT_OF(day_forms);
		const char *const *form = day_forms[at];

		date->clock_s[DAY_FIRST] = parse_as(text, form[DAY_FIRST], &date->zone_s);
		date->clock_s[MONTH_FIRST] =
			form[MONTH_FIRST] ? parse_as(text, form[MONTH_FIRST], &date->zone_s) : date->clock_s[DAY_FIRST];
		if (date->clock_s[DAY_FIRST] != NO_DATE || date->clock_s[MONTH_FIRST] != NO_DATE) {
			last_form = at;
			return true;
		}
	}
	return false;
}

char *date_format(char text[DATE_TEXT_SIZE], int64_t clock_s, int32_t zone_s)
{
	struct tm clock;
	size_t length = strftime(text, DATE_TEXT_SIZE, "%FT%T", gmtime_r(&(time_t){ clock_s }, &clock));

	if (!zone_s)
		snprintf(text + length, DATE_TEXT_SIZE - length, "Z");
	else if (zone_s != NO_ZONE)
		snprintf(text + length, DATE_TEXT_SIZE - length, "%c%02d:%02d", zone_s < 0 ? '-' : '+',
			 abs(zone_s) / HOUR_S, abs(zone_s) / 60 % 60);
	return text;
}
