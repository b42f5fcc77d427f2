/*
 * A result file appears whole or not at all, and never replaces an input: it is written beside its place and renamed.
 * A name that ends in .gz is gzipped.  Devices and pipes are written directly.  Any thread may have outputs of its own.
 */
#pragma once
#include "base/error.h"
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum output_kind { OUTPUT_TEXT, OUTPUT_BINARY /* refused on a terminal */ };

struct output {
	FILE *file;
	const char *name;      /* for messages */
	const char *temporary; /* where the bytes are until output_commit(), or NULL */
};

/* NULL or "-" is stdout. */
struct output *output_open(const char *path, enum output_kind, struct error *e);

/* A growing output, such as a log: keep its first keep_bytes, and write on from there in place.  Never gzipped. */
struct output *output_append(const char *path, uint64_t keep_bytes, struct error *e);

/* Fails if any write so far has, so that a long job can stop at a full disk. */
int output_check(const struct output *, struct error *e);

/* Finish the file and free the output, also on failure.  One that is never committed is discarded at exit. */
int output_commit(struct output *, struct error *e);
void output_discard(struct output *);

bool output_is_stdout(const char *path);
