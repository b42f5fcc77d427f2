/* What the names and functions in a .mmt expression mean. */
#pragma once
#include "model/mmt_scan.h"

struct mmt_scope {
	struct model *model;
	struct map aliases;            /* "component.alias" */
	ARRAY(char *) alias_targets;   /* the name that each stands for */
	ARRAY(const char *) functions; /* the header's "f(a, b) = ..." */

	const char *owner;         /* the variable whose equation is being read, or "" */
	const struct frame *frame; /* the user's function being expanded, or NULL */
	int expansions;
};

/* Parse the expression at *text, which lies in the statement, and move past it.  Returns the node, or -1. */
int mmt_expression(struct mmt_scope *, const struct statement *, const char **text, struct error *);
void mmt_scope_free(struct mmt_scope *);
