/* Variables and their values, as users write them. */
#pragma once
#include "base/buffer.h"
#include "io/table.h"
#include "problem/point.h"

/* Add the variable NAME=LOW:HIGH, NAME=LOW:HIGH:log, NAME=LOW:HIGH:int or NAME=LABEL,LABEL... */
int declare_variable(struct problem *, const char *declaration, struct error *e);

/* Add one for each row of a table with the columns name, low, high, kind and labels. */
int declare_table(struct problem *, const char *path, struct error *e);

/* Append the variable's declaration. */
void variable_describe(const struct variable *, struct buffer *);

/* Set the values and coordinates from this row's columns, from `first` on. */
int point_read_values(const struct problem *, struct point *, struct table *, int first, struct error *e);

/* Add a point for each row of a table that has a column for each variable. */
int points_read(const struct problem *, const char *path, struct points *, struct error *e);
