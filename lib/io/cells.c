#include "io/cells.h"
#include "base/text.h"
#include <string.h>

/* Unquote in place the cell whose opening quote is at *at, and move on past it.  Returns its end, or NULL if it has
 * none. */
static char *unquote(char **at)
{
	char *to = *at;

	for (char *from = *at + 1; *from; from++) {
		if (*from == '"' && *++from != '"') {
			*at = from;
			return to;
		}
		*to++ = *from;
	}
	return NULL;
}

static bool ends_cell(char c, char separator)
{
	return !c || c == separator || (separator == ' ' && c == '\t');
}

bool cells_split(char *at, char separator, cell_list *cells)
{
	cells->count = 0;
	for (bool more = true; more; at++) {
		while (*at == ' ' || (*at == '\t' && separator != '\t'))
			at++;
		if (!*at && separator == ' ')
			break;
		char *cell = at, *end = at;
		bool quoted = *at == '"';

		if (quoted && !(end = unquote(&at)))
			return false;
		char *after_quotes = end;

		while (!ends_cell(*at, separator))
			*end++ = *at++;
		more = *at;
		*end = 0;
		if (quoted && !*text_trim(after_quotes))
			*after_quotes = 0;
		PUSH(cells, quoted ? cell : text_trim(cell));
	}
	return true;
}

size_t cells_filled(const cell_list *cells)
{
	size_t count = cells->count;

	while (count && !*cells->items[count - 1])
		count--;
	return count;
}

/* Without the marks that are spelt in many ways: mm^2/ms, mm2_per_ms and mm2_ms are one unit. */
static void plain_unit(const char *unit, char *plain, size_t size)
{
	size_t length = 0;

	for (; *unit && length + 1 < size; unit++)
		if (text_starts(unit, "_per_"))
			unit += 4;
		else if (!strchr(" _/^()[]", *unit))
			plain[length++] = *unit;
	plain[length] = 0;
}

/* What follows a name in a heading: its unit, another unit, or the rest of a longer name. */
static enum heading_match suffix_match(const char *suffix, const char *unit)
{
	static const char *const units[] = {
		"s",   "ms",    "us",   "ns",  "min", "h",   "d",   "m",   "km",  "cm",
		"mm",  "um",    "nm",   "fm",  "v",   "mv",  "pa",  "kpa", "mpa", "mmhg",
		"mls", "mlmin", "lmin", "kmh", "mph", "kev", "mev", "gev", "k",   "percent"
	};
	char given[32], wanted[32];

	suffix += strspn(suffix, " ");
	bool bracketed = *suffix == '(' || *suffix == '[';

	if (!bracketed && *suffix != '_' && *suffix != '/')
		return HEADING_OTHER;
	if (!unit)
		return bracketed ? HEADING_EXACT : HEADING_OTHER;
	plain_unit(suffix, given, sizeof given);
	plain_unit(unit, wanted, sizeof wanted);
	if (!strcasecmp(given, wanted))
		return HEADING_EXACT;
	for (size_t i = 0; i < COUNT_OF(units); i++)
		if (!strcasecmp(given, units[i]))
			return HEADING_WRONG_UNIT;
	return bracketed ? HEADING_WRONG_UNIT : HEADING_OTHER;
}

/* In any letter case, and with a blank or hyphen for an underscore. */
static bool starts_like(const char *heading, const char *name, size_t length)
{
	for (size_t i = 0; i < length; i++)
		if (strncasecmp(heading + i, name + i, 1) != 0 &&
		    !(name[i] == '_' && (heading[i] == ' ' || heading[i] == '-')))
			return false;
	return true;
}

enum heading_match heading_match(const char *heading, const struct column *column)
{
	enum heading_match best = HEADING_OTHER;

	for (const char *name = column->name; *name; name += *name == '|') {
		size_t length = strcspn(name, "|");

		if (starts_like(heading, name, length)) {
			enum heading_match match =
				heading[length] ? suffix_match(heading + length, column->unit) : HEADING_EXACT;

			/* The first spelling wins over the others, as the right case does. */
			if (match == HEADING_EXACT && (name != column->name || strncmp(heading, name, length) != 0))
				match = HEADING_OTHER_CASE;
			best = match > best ? match : best;
		}
		name += length;
	}
	return best;
}
