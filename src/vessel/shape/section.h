/* Developed flow through cross-sections, of any shape: the solution of -laplace(s) = 1 that is 0 on the wall. */
#pragma once
#include "shape/domain.h"

/* For every slice across x at once, over the nodes of kind NODE_FLUID.  The caller frees the result. */
float *section_solve(const struct level *, const uint8_t *kinds);

/* Fill in an opening's profile and area, from its centre, normal, radius and nodes. */
void section_open(struct opening *, const struct level *);

/* The profile, in no particular unit, where a point projects on the opening. */
double section_speed(const struct opening *, struct vec point);
