/* Cells of tables that run to millions of rows, each followed by a tab or a newline. */
#pragma once
#include "base/text.h"
#include "io/table.h"

static inline void row_text(FILE *out, const char *text, char after)
{
	table_put_text(out, text);
	putc_unlocked(after, out);
}

static inline void row_fixed(FILE *out, double value, int decimals, char after)
{
	char text[NUMBER_TEXT_SIZE], *end = format_fixed(text, value, decimals);

	*end++ = after;
	fwrite_unlocked(text, 1, end - text, out);
}

static inline void row_integer(FILE *out, int64_t value, char after)
{
	char text[NUMBER_TEXT_SIZE], *end = format_integer(text, value);

	*end++ = after;
	fwrite_unlocked(text, 1, end - text, out);
}
