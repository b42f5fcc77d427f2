/* A table with one row of parameter changes per model: column NAME sets a parameter, scale_NAME multiplies it. */
#pragma once
#include "base/params.h"

struct param_rows;

/* A column that names no parameter is an error, but for the rows' own names, under label ("cell", "model"). */
struct param_rows *param_rows_open(const char *path, const struct param *, const char *label, struct error *e);

/* Apply the next row to values, which hold the base; empty cells change nothing.  Returns 1, 0 at the end, or -1. */
int param_rows_next(struct param_rows *, void *values, struct error *e);

/* This row's name, or "". */
const char *param_rows_label(const struct param_rows *);

/* Whether the table has a column for this parameter. */
bool param_rows_change(const struct param_rows *, const struct param *);
void param_rows_close(struct param_rows *);
