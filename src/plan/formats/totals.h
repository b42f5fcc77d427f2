#pragma once
#include <strings.h>

#include "io/table.h"

/* A spreadsheet's row of sums would pass for one more worker or task, larger than all the others. */
static inline int refuse_total_row(const struct table *table, struct error *e)
{
	for (int column = 0; column < table_width(table); column++) {
		const char *text = table_text(table, column);

		if (*text > '9' && (strcasecmp(text, "total") == 0 || strcasecmp(text, "totals") == 0))
			return table_fail(table, e, "\"%s\" marks a row of sums: remove it, or give it another name",
					  text);
	}
	return 0;
}
