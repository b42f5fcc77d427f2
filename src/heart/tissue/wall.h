/* Where in the heart's wall a node lies, found from the shape alone.
 *
 * A shape that encloses a cavity in its x-y slices is a chamber whose long axis is z: the wall runs from the cavity
 * to the outside.  Any other is a sheet, whose wall runs from its bottom to its top. */
#pragma once
#include "tissue/geometry.h"

struct wall;

/* Every rank needs this much for each node of the whole tissue, unless it is a box. */
enum { WALL_NODE_BYTES = 32 };

struct wall *wall_find(const struct geometry *);
void wall_free(struct wall *);

/* The depth of a tissue node, 0 at the endocardium and 1 at the epicardium, and the unit vector that points outward. */
double wall_depth(const struct wall *, const int at[3], double outward[3]);
