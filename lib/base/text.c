#include "base/text.h"
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NO_BREAK_SPACE "\xc2\xa0"
#define MINUS_SIGN "\xe2\x88\x92"

static const double powers_of_ten[] = { 1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
					1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15 };

static bool is_blank(char c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

char *text_trim(char *text)
{
	while (is_blank(*text) || (text[0] == NO_BREAK_SPACE[0] && text[1] == NO_BREAK_SPACE[1]))
		text += is_blank(*text) ? 1 : 2;
	char *end = text + strlen(text);

	while (end > text && (is_blank(end[-1]) || (end - text > 1 && !memcmp(end - 2, NO_BREAK_SPACE, 2))))
		end -= is_blank(end[-1]) ? 1 : 2;
	*end = 0;
	return text;
}

bool text_starts(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

bool text_ends(const char *text, const char *suffix)
{
	size_t length = strlen(text), suffix_length = strlen(suffix);

	return length >= suffix_length && !strcasecmp(text + length - suffix_length, suffix);
}

enum { SUGGESTED_LENGTH_MAX = 64 };

/* Levenshtein's, blind to letter case. */
static size_t edit_distance(const char *a, const char *b)
{
	size_t row[SUGGESTED_LENGTH_MAX + 1], length = strnlen(b, SUGGESTED_LENGTH_MAX);

	for (size_t j = 0; j <= length; j++)
		row[j] = j;
	for (; *a; a++) {
		size_t diagonal = row[0]++;

		for (size_t j = 1; j <= length; j++) {
			size_t changed = diagonal + (strncasecmp(a, b + j - 1, 1) != 0);
			size_t shifted = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);

			diagonal = row[j];
			row[j] = changed < shifted ? changed : shifted;
		}
	}
	return row[length];
}

void suggestion_offer(struct suggestion *s, const char *name)
{
	size_t distance = edit_distance(s->typed, name);
	bool plausible = distance <= (strlen(s->typed) + 1) / 2 || strcasestr(name, s->typed);

	if (plausible && (!s->best || distance < s->distance)) {
		s->best = name;
		s->distance = distance;
	}
}

/* Up to 15 digits and no exponent: one division then rounds as strtod does (Clinger 1990), at a fifth of its cost. */
static const char *scan_short_decimal(const char *at, double *value)
{
	uint64_t digits = 0;
	int count = 0, point = -1;

	for (; count <= 15; at++) {
		if (*at >= '0' && *at <= '9') {
			digits = 10 * digits + (*at - '0');
			count++;
		} else if (*at == '.' && point < 0) {
			point = count;
		} else {
			break;
		}
	}
	if (!count || count > 15 || *at == 'e' || *at == 'E')
		return NULL;
	*value = (double)digits / powers_of_ten[point < 0 ? 0 : count - point];
	return at;
}

/* Returns where the number ends, or NULL. */
static const char *scan_real(const char *at, double *value)
{
	while (is_blank(*at))
		at++;
	int minus_length = *at == '-' ? 1 : *at == MINUS_SIGN[0] && text_starts(at, MINUS_SIGN) ? 3 : 0;

	at += minus_length ? minus_length : *at == '+';
	if (!isdigit((unsigned char)*at) && *at != '.')
		return NULL;
	const char *end = scan_short_decimal(at, value);

	if (!end) {
		char *stop;

		*value = strtod(at, &stop);
		end = stop;
	}
	if (minus_length)
		*value = -*value;
	return end > at && isfinite(*value) ? end : NULL;
}

static bool only_blanks(const char *text)
{
	while (is_blank(*text))
		text++;
	return !*text;
}

bool parse_real(const char *text, double *value)
{
	double scanned;
	const char *end = scan_real(text, &scanned);

	if (!end || !only_blanks(end))
		return false;
	*value = scanned;
	return true;
}

bool parse_integer(const char *text, int64_t *value)
{
	char *end;
	double real;

	errno = 0;
	int64_t whole = strtoll(text, &end, 10);

	if (end > text && only_blanks(end)) {
		if (errno)
			return false;
		*value = whole;
		return true;
	}
	/* Past 2^53 a double may not be the number that was typed, but a long double is. */
	if (!parse_real(text, &real) || real != floor(real) || fabs(real) >= 0x1p63)
		return false;
	*value = fabs(real) < 0x1p53 ? (int64_t)real : (int64_t)strtold(text, NULL);
	return true;
}

int parse_reals(const char *text, char separator, double *values, int most)
{
	for (int count = 0; count < most;) {
		if (!(text = scan_real(text, &values[count++])))
			return -1;
		if (only_blanks(text))
			return count;
		while (*text != separator && is_blank(*text))
			text++;
		if (*text++ != separator)
			return -1;
	}
	return -1;
}

char *format_real(char text[NUMBER_TEXT_SIZE], double value)
{
	for (int digits = 15; digits <= 17; digits++) {
		snprintf(text, NUMBER_TEXT_SIZE, "%.*g", digits, value);
		if (strtod(text, NULL) == value)
			break;
	}
	return text;
}

static char *put_digits(char *out, bool negative, uint64_t digits, int decimals)
{
	char reversed[NUMBER_TEXT_SIZE];
	int count = 0;

	for (; digits || count <= decimals; digits /= 10)
		reversed[count++] = (char)('0' + digits % 10);
	if (negative)
		*out++ = '-';
	while (count) {
		if (count == decimals)
			*out++ = '.';
		*out++ = reversed[--count];
	}
	return out;
}

char *format_fixed(char *out, double value, int decimals)
{
	double scaled = decimals <= 15 ? fabs(value) * powers_of_ten[decimals] + 0.5 : INFINITY;
	char text[NUMBER_TEXT_SIZE];

	if (scaled < 0x1p52)
		return put_digits(out, value < 0 && scaled >= 1, (uint64_t)scaled, decimals);
	format_real(text, value);
	return mempcpy(out, text, strlen(text));
}

char *format_integer(char *out, int64_t value)
{
	return put_digits(out, value < 0, value < 0 ? -(uint64_t)value : (uint64_t)value, 0);
}
