/* Every combination of the sources, the table and the sweep, in that order, with the last running fastest. */
#pragma once
#include "input/source.h"

/* Values, one after another with a NUL after each. */
struct row {
	struct buffer text;
	size_t count;
};

struct rows;

struct rows *rows_open(const struct settings *, bool may_stream, struct error *e);
void rows_close(struct rows *);

/* As for a source. */
int rows_read(struct rows *, uint64_t first, uint64_t wanted, bool may_wait, struct error *e);
uint64_t rows_count(const struct rows *);
bool rows_ended(const struct rows *);

/* Append the values of row i. */
void rows_get(struct rows *, uint64_t i, struct row *);

/* Of the values in a row; NULL where there is none. */
const text_list *rows_names(const struct rows *);

/* For --pipe. */
const struct source *rows_first_source(const struct rows *);
uint64_t rows_fingerprint(const struct rows *);
