/* The statements of a .mmt file: lines joined where they continue, without comments and descriptions. */
#pragma once
#include "model/model.h"

struct statement {
	char *text; /* keeps its line breaks; of "key: value", just "key:" and a one-line value */
	int line, indent;
	bool is_note; /* it is "key: value" */
};

typedef ARRAY(struct statement) statement_list;

/* Stops at [[script]]. */
int mmt_scan(const struct model *, const struct buffer *text, statement_list *, struct error *);
void statements_free(statement_list *);

/* The length of the name, dots and all, that the text starts with. */
int name_length(const char *text);
