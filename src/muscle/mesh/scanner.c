#include "mesh/scanner.h"
#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"

void scan_fail(struct scanner *s, const char *format, ...)
{
	char cause[sizeof s->e->text];
	long line = 1;
	va_list arguments;

	if (s->failed)
		return;
	s->failed = true;
	va_start(arguments, format);
	vsnprintf(cause, sizeof cause, format, arguments);
	va_end(arguments);
	for (const char *c = s->start; c < s->at; c++)
		line += *c == '\n';
	if (s->binary)
		error_set(s->e, "%s: byte %td: %s", s->path, s->at - s->start, cause);
	else
		error_set(s->e, "%s:%ld: %s", s->path, line, cause);
}

static void take_bytes(struct scanner *s, void *to, size_t size)
{
	if ((size_t)(s->end - s->at) < size)
		scan_fail(s, "the file is cut short");
	if (s->failed)
		return;
	memcpy(to, s->at, size);
	s->at += size;
}

/* Move past a number that ended at "after". */
static bool take_word(struct scanner *s, const char *after, const char *expected)
{
	s->at += s->failed ? 0 : strspn(s->at, BLANKS);
	if (s->at == s->end || after == s->end)
		scan_fail(s, "the file is cut short");
	else if (after <= s->at || !isspace((unsigned char)*after))
		scan_fail(s, "expected %s, not \"%.*s\"", expected, (int)fmin(strcspn(s->at, BLANKS), 40), s->at);
	s->at = s->failed ? s->at : after;
	return !s->failed;
}

int64_t scan_size(struct scanner *s)
{
	int64_t value = 0;
	char *after;

	if (s->binary) {
		take_bytes(s, &value, sizeof value);
		return value;
	}
	value = strtoll(s->at, &after, 10);
	return take_word(s, after, "a whole number") ? value : 0;
}

int64_t scan_int(struct scanner *s)
{
	int32_t value = 0;

	if (!s->binary)
		return scan_size(s);
	take_bytes(s, &value, sizeof value);
	return value;
}

double scan_real(struct scanner *s)
{
	double value = 0;
	char *after;

	if (s->binary) {
		take_bytes(s, &value, sizeof value);
	} else {
		value = strtod(s->at, &after);
		take_word(s, after, "a number");
	}
	if (!isfinite(value))
		scan_fail(s, "a number is not finite");
	return s->failed ? 0 : value;
}

int64_t scan_count(struct scanner *s, int64_t count)
{
	if (count < 0 || count > s->end - s->at)
		scan_fail(s, "a count of %lld does not fit the file: is it cut short?", (long long)count);
	return s->failed ? 0 : count;
}

void scan_skip_line(struct scanner *s)
{
	const char *newline = memchr(s->at, '\n', s->end - s->at);

	s->at = newline ? newline + 1 : s->end;
}

void scan_line(struct scanner *s, char *line, int size)
{
	s->at += strspn(s->at, BLANKS);
	int length = s->failed ? 0 : (int)fmin(strcspn(s->at, "\r\n"), size - 1);

	while (length && isspace((unsigned char)s->at[length - 1]))
		length--;
	snprintf(line, size, "%.*s", length, s->at);
	scan_skip_line(s);
}
