/* One replacement string of a template. */
#pragma once
#include "task/template.h"

struct field {
	enum { FIELD_ALL, FIELD_ONE, FIELD_SEQ, FIELD_SLOT, FIELD_TOTAL } kind;
	long position; /* of FIELD_ONE: from 1, or back from -1 */
	int edit;      /* for field_edit() */
};

/* The length of the replacement string that the text starts with, or 0. */
size_t field_parse(const char *text, const struct template_options *, struct field *);

/* Append the value, or the part of it that the field asks for as of a path. */
void field_edit(const struct field *, const char *value, struct buffer *);
