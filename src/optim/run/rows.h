/* Points as rows of the table that the log and the result share: id, status, the variables, f1.., g1.., seconds. */
#pragma once
#include "base/buffer.h"
#include "io/table.h"
#include "problem/point.h"

/* Fails if a variable has the name of one of the other columns. */
int rows_check_names(const struct problem *, struct error *e);

/* Append it, with its newline. */
void rows_header(const struct problem *, struct buffer *);
void row_write(const struct problem *, const struct point *, FILE *);

/* From a table whose columns are in that order. */
int row_read(const struct problem *, struct table *, struct point *, struct error *e);
