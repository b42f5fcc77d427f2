/* Writing a value into shell text so that it stays text. */
#pragma once
#include "base/buffer.h"
#include "task/quoting.h"

/* A command in the making.  Its assignments, for values that come through variables, go before its text. */
struct insertion {
	struct buffer *text, assignments;
	int variable_count;
};

int insert_value(struct insertion *, const struct place *, const char *value, struct error *e);

/* Write a reference to a variable that holds a whole number. */
int insert_number_variable(struct insertion *, const struct place *, const char *name, struct error *e);
