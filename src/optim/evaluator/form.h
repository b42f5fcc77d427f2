/* A template of an input file: text with {name} fields, or PEST's, which starts with "ptf" and a marker. */
#pragma once
#include "base/alloc.h"
#include "base/buffer.h"
#include "problem/point.h"

struct form_field {
	size_t start, end; /* in the text, with its braces or markers */
	size_t variable;
};

struct form {
	struct buffer text;
	size_t first;     /* where the text starts, after PEST's first line */
	bool fixed_width; /* as PEST's fields are */
	ARRAY(struct form_field) fields;
};

/* Also narrows each variable's width to that of its fields, so that the log holds what the evaluator read. */
int form_read(struct form *, const char *path, struct problem *, struct error *e);

void form_fill(const struct form *, const struct problem *, const struct point *, struct buffer *out);

/* The marker of a PEST file whose first line starts with one of these tags, or 0; *first is set past that line. */
char pest_marker(const char *text, const char *tag, const char *other_tag, size_t *first);
