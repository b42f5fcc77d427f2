/* Where Newton's method starts from. */
#pragma once
#include "cell/cell.h"

/* Of a drop that holds this many nucleons. */
double drop_radius(double nucleons);

/* One drop at the centre, and the other nucleons as a gas. */
bool cell_start(struct cell *, const struct cell_spec *, double core_radius, double spacing);

/* The solution of another cell, interpolated to a grid twice as fine. */
void cell_refine(struct cell *fine, const struct cell *coarse);
