#include "evaluator/numbers.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum { LONGEST_NUMBER = 400 };

bool number_read(const char *text, size_t size, double *value)
{
	char spelt[2 * LONGEST_NUMBER + 1], *end;
	size_t length = 0;

	if (size > LONGEST_NUMBER || memchr(text, '\0', size))
		return false;
	for (size_t i = 0; i < size; i++) {
		bool follows_fraction = i > 0 && isdigit((unsigned char)text[i - 1]) && memchr(text, '.', i);

		if (follows_fraction && (text[i] == '+' || text[i] == '-'))
			spelt[length++] = 'e';
		spelt[length++] = text[i] == 'd' || text[i] == 'D' ? 'e' : text[i];
	}
	spelt[length] = '\0';
	const char *start = text_trim(spelt);

	*value = strtod(start, &end);
	return end > start && !*end;
}

double number_in_cell(struct table *table, int column)
{
	const char *text = table_text(table, column);
	double value;
	struct error ignored;

	return number_read(text, strlen(text), &value) || !table_real(table, column, &value, &ignored) ? value : NAN;
}

static bool separates(char c)
{
	return isspace((unsigned char)c) || c == ',' || c == ';';
}

int numbers_read(const char *output, size_t size, double *values, size_t wanted, struct error *e)
{
	size_t count = 0, in_whole_lines = 0;

	/* Backwards, word by word, until one is no number. */
	for (size_t end = size;; end--) {
		size_t start = end;
		double value;

		while (start > 0 && !separates(output[start - 1]))
			start--;
		if (start < end && !number_read(output + start, end - start, &value))
			break;
		if (start < end && ++count <= wanted)
			values[wanted - count] = value;
		if (start == 0 || output[start - 1] == '\n')
			in_whole_lines = count;
		if ((end = start) == 0)
			break;
	}
	if (in_whole_lines == wanted)
		return 0;
	return error_set(e, "its output ends with %zu number%s on lines of their own, not %zu", in_whole_lines,
			 in_whole_lines == 1 ? "" : "s", wanted);
}
