#include "base/duration.h"
#include "base/text.h"
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MINUTE_S = 60, HOUR_S = 3600, DAY_S = 86400 };

/* Slurm's [D-]H:M:S and M:S. */
static bool parse_clock(const char *text, double *seconds)
{
	const char *dash = strchr(text, '-');
	double parts[3];
	int count = parse_reals(dash ? dash + 1 : text, ':', parts, 3);

	*seconds = 0;
	for (int i = 0; i < count; i++)
		*seconds = *seconds * MINUTE_S + parts[i];
	*seconds += dash ? strtod(text, NULL) * DAY_S : 0;
	return count == 3 || (count == 2 && !dash);
}

/* 90, 1.5h or 1h30m. */
static bool parse_units(const char *text, double *seconds)
{
	static const char units[] = "smhd";
	static const double unit_s[] = { 1, MINUTE_S, HOUR_S, DAY_S };

	for (*seconds = 0; *text;) {
		char *end;
		double amount = strtod(text, &end);
		const char *unit = *end ? strchr(units, tolower((unsigned char)*end)) : units;

		if (end == text || !unit)
			return false;
		*seconds += amount * unit_s[unit - units];
		text = end + (*end != '\0');
	}
	return true;
}

int read_duration(void *seconds, const char *text, struct error *e)
{
	double *value = seconds;

	if (strchr(text, '%'))
		return error_set(e, "a share of the median run time is not supported; give a duration");
	if (!(strchr(text, ':') ? parse_clock(text, value) : parse_units(text, value)) || !isfinite(*value) ||
	    *value <= 0)
		return error_set(e, "\"%s\" is not a duration above 0, such as 90, 1.5h, 1h30m or 1-12:00:00", text);
	return 0;
}
