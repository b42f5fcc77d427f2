/* The names that users may type for a model's variables: "ikr.gKr", or just "gKr" where that is unambiguous. */
#pragma once
#include "cell/cell.h"

/* Tables for base/params.h.  Their offsets are into an array with one struct cell_change for each variable. */
struct cell_names {
	struct param *values, *factors; /* of the states and parameters */
	struct param *columns;          /* the values, and the factors as scale_NAME */
	struct param *everything;       /* the values, outputs included */
	ARRAY(char *) texts;
};

struct cell_names *cell_names_new(const struct cell_model *);
void cell_names_free(struct cell_names *);

/* The variable's number in model->variables, or -1. */
int cell_find(const struct cell *, const char *name, struct error *);

static inline int cell_value_count(const struct cell_model *model)
{
	return model->state_count + model->parameter_count;
}
