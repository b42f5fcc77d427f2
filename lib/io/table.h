/* Tables, streamed by row.  scaleutils(7) lists the forms that are read.  What we write is TSV under one header row. */
#pragma once
#include "base/error.h"
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct input;
struct table;

/* A column that the caller knows of.  Lists of them end with { 0 }. */
struct column {
	const char *name; /* "lat|latitude" gives other spellings */
	const char *unit; /* "s" also accepts t_s, t (s) and t [s], and refuses t_ms; NULL if it has none */
	bool optional;
};

/*
 * Read up to the header.  Column i of the table is then wanted[i], wherever the file has it, and the file's other
 * columns follow in their own order.  wanted may be NULL.  A NULL path or "-" is stdin.
 */
struct table *table_open(const char *path, const struct column *wanted, struct error *e);

/* The same, on an input that the table then owns, also on failure. */
struct table *table_of_input(struct input *, const struct column *wanted, struct error *e);
void table_close(struct table *);

/* Counts the wanted columns, present or not, and the others. */
int table_width(const struct table *);
bool table_has(const struct table *, int column);

/* As the file spells it. */
const char *table_heading(const struct table *, int column);

/* Move to the next row: 1, 0 at the end, or -1. */
int table_next(struct table *, struct error *e);

/* A cell of this row, unquoted and trimmed; "" when it is empty or the column is absent. */
const char *table_text(const struct table *, int column);

/* An empty cell leaves *value alone in an optional column, and is an error in any other. */
int table_real(struct table *, int column, double *value, struct error *e);
int table_integer(struct table *, int column, int64_t *value, struct error *e);

/* Set e to "file:line: cause" and return -1. */
int table_fail(const struct table *, struct error *e, const char *format, ...) PRINTF_LIKE(3);

/* A tab, comma or semicolon, or ' ' for blanks. */
char table_separator(const struct table *);

/* For input_would_wait() and input_name(). */
struct input *table_input(const struct table *);

/* Write users' text as one cell, quoted if it could be read as anything else. */
void table_put_text(FILE *, const char *text);
