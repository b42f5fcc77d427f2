/* Numbers as simulators print them. */
#pragma once
#include "io/table.h"
#include <stdbool.h>
#include <stddef.h>

/* These bytes, blanks aside, as a number: also Fortran's 1.5D+03 and 1.5-103, NaN and infinity. */
bool number_read(const char *text, size_t size, double *value);

/* The same for a cell of a table; NaN if it is no number. */
double number_in_cell(struct table *, int column);

/* The lines of nothing but numbers that end the output must hold exactly `wanted`; any lines before are skipped. */
int numbers_read(const char *output, size_t size, double *values, size_t wanted, struct error *e);
