/* Dates and times as people and programs spell them. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { HOUR_S = 3600, DAY_HOURS = 24, DATE_TEXT_SIZE = 48, NO_ZONE = INT32_MIN };
#define NO_DATE INT64_MIN

/* Which comes first in 03/04/2014. */
enum date_order { DAY_FIRST, MONTH_FIRST };

struct date {
	int64_t clock_s[2]; /* the wall clock, from 1970, read in each order; NO_DATE where that order gives no date */
	int32_t zone_s;     /* ahead of UTC, or NO_ZONE */
};

/* A date, with or without a time of day and a zone. */
bool date_parse(const char *text, struct date *);

/* ISO 8601.  Returns text. */
char *date_format(char text[DATE_TEXT_SIZE], int64_t clock_s, int32_t zone_s);
