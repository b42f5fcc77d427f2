#include "formats/daytime.h"
#include <math.h>
#include <string.h>

enum { FAR_S = 1 << 28 }; /* a few of these can still be added */

bool daytime_parse(const char *text, int32_t *time_s)
{
	double part[3] = { 0 };

	*time_s = NO_TIME;
	if (!*text || !strcmp(text, "undefined"))
		return true;
	int parts = parse_reals(text, ':', part, 3);

	if (parts < 1 || strchr(text, '-') || part[1] >= 60 || part[2] >= 60)
		return false;
	*time_s = (int32_t)fmin(ceil(parts == 1 ? part[0] : part[0] * HOUR_S + part[1] * 60 + part[2]), FAR_S);
	return true;
}

int daytime_cell(struct table *table, int column, int32_t *time_s, struct error *e)
{
	const char *text = table_text(table, column);
	double seconds;

	if (!*text || (strchr(text, ':') && daytime_parse(text, time_s)))
		return 0;
	if (table_real(table, column, &seconds, e) || seconds < 0)
		return table_fail(table, e, "column %s: \"%.40s\" is neither hh:mm[:ss] nor seconds",
				  table_heading(table, column), text);
	*time_s = (int32_t)fmin(ceil(seconds), FAR_S);
	return 0;
}

char *daytime_format(char text[NUMBER_TEXT_SIZE], int32_t time_s)
{
	const int32_t parts[] = { time_s / HOUR_S, time_s / 60 % 60, time_s % 60 };
	char *at = text;

	for (int i = 0; i < 3; i++) {
		if (parts[i] < 10)
			*at++ = '0';
		at = format_integer(at, parts[i]);
		*at++ = i < 2 ? ':' : 0;
	}
	return text;
}
