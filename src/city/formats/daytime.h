/* Whole seconds since midnight, which may pass 24 hours. */
#pragma once
#include "base/text.h"
#include "io/table.h"

enum { NO_TIME = -1, HOUR_S = 3600, DAY_S = 24 * HOUR_S, LATEST_S = 144 * HOUR_S, NEVER = INT32_MAX };

/* hh:mm, hh:mm:ss or seconds, rounded up; "undefined" and "" give NO_TIME.  What is later than LATEST_S stays so. */
bool daytime_parse(const char *text, int32_t *time_s);

/* A cell of a table; an empty one leaves *time_s alone. */
int daytime_cell(struct table *, int column, int32_t *time_s, struct error *e);

/* hh:mm:ss.  Returns text. */
char *daytime_format(char text[NUMBER_TEXT_SIZE], int32_t time_s);
