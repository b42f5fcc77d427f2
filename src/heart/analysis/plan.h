/* Everything that is decided about one kernel before its text is written. */
#pragma once
#include "analysis/methods.h"

struct plan {
	enum method method;
	int *increments;      /* as method_increments() gives them, ready for a kernel */
	node_list columns[2]; /* the nodes to tabulate: functions of V, and of V after half a step */
	bool needs_double;
};

struct plan plan_new(struct system *, const struct analysis *, enum method);
void plan_free(struct plan *);

/* The functions of V that are dear enough, and smooth enough, to look up.  Returns whether tables pay. */
bool choose_columns(struct system *, const int *roots, int count, node_list columns[2]);
