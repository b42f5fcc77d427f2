/* The integrators, as expressions for how much each state changes in one step of IN_DT. */
#pragma once
#include "analysis/traits.h"

enum method { METHOD_BLOCK, METHOD_FE, METHOD_RL, METHOD_GRL1, METHOD_GRL2, METHOD_GRL2M, METHOD_COUNT };

extern const char *const method_names[METHOD_COUNT];

/* NULL names the default.  Returns the method, or -1. */
int method_find(const char *name, struct error *);

/* Fills one increment for each state, and then the node that IN_MID_VOLTAGE stands for. */
void method_increments(struct system *, const struct analysis *, enum method, int *increments);

/* The longest step that the states which it takes explicitly allow. */
double method_stable_dt_ms(const struct system *, const struct analysis *, enum method);

/* (I - dt J) d = dt f among those states. */
void implicit_increments(struct system *, const int *jacobian, const int *members, int count, int *increments);
