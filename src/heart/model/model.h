/* A cell model as its file states it: named variables, each with an equation in terms of the others. */
#pragma once
#include "base/buffer.h"
#include "cell/module.h"
#include "math/expr.h"
#include <stdbool.h>

/* Nodes and variables are numbers; this is neither. */
#define NONE (-1)

struct variable {
	char *name, *unit;
	int line;
	int value;         /* its equation; NONE for a state */
	int rate, initial; /* of a state; the rate is per ms */
	int owner;         /* itself, or the variable that it is just another name for */
	bool in_volts;
};

struct model {
	const char *path;
	char *name;
	struct expr_graph graph; /* its inputs are made by model_value() and model_rate() */
	ARRAY(struct variable) variables;
	struct map names;
	ARRAY(int) states;
	int time, voltage, stimulus; /* the variables that the file marks as such */
	double ms_per_time_unit;
	struct cell_protocol protocol; /* its level is NaN if the file has none apart from its equations */
};

/* A model's text, from a file or from the built-in of that name. */
struct source {
	const char *path;
	struct buffer text;
};

int source_load(struct source *, const char *name, struct error *);

/* Read either format.  On failure, e says "file:line: cause". */
int model_read(struct model *, const struct source *, struct error *);
int mmt_read(struct model *, const struct source *, struct error *);
int cellml_read(struct model *, const struct source *, struct error *);
void model_free(struct model *);

/* The variable's number, or NONE: for a name that is taken, and one that is not. */
int model_add(struct model *, const char *name, int line);
int model_find(const struct model *, const char *name);

/* For a name that a user typed, which may omit its component.  Returns its owner, or -1. */
int model_lookup(const struct model *, const char *name, struct error *);

/* The nodes that stand for a variable's value and for its derivative per ms. */
int model_value(struct model *, int variable);
int model_rate(struct model *, int variable);
int model_scaled(struct model *, int node, double factor);

int model_fail(const struct model *, int line, struct error *, const char *format, ...) PRINTF_LIKE(4);

/* What follows the last dot. */
const char *name_leaf(const char *name);
