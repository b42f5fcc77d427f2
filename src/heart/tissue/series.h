/* A table over time that is kept until the run ends: the probes' traces, or the electrodes' potentials. */
#pragma once
#include <stdio.h>

#include "base/alloc.h"

typedef ARRAY(double) real_list;

/* values holds rows of the time and then `columns` numbers, which are headed name1, name2, ... */
static inline void series_print(FILE *out, const real_list *values, const char *name, size_t columns)
{
	fputs("t", out);
	for (size_t i = 1; i <= columns; i++)
		fprintf(out, "\t%s%zu", name, i);
	for (size_t i = 0; i < values->count; i++)
		fprintf(out, i % (columns + 1) ? "\t%.6g" : "\n%.12g", values->items[i]);
	fputc('\n', out);
}
