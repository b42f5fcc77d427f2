/* The kinds of cell that mesh files hold, and the four that are computed with.  Nodes are in VTK's order. */
#pragma once
#include <stdbool.h>

enum shape {
	SHAPE_POINT,
	SHAPE_LINE2,
	SHAPE_LINE3,
	SHAPE_TRI3,
	SHAPE_TRI6,
	SHAPE_QUAD4,
	SHAPE_TET4,
	SHAPE_TET10,
	SHAPE_WEDGE6,
	SHAPE_HEX8,
	SHAPE_COUNT
};
enum { SHAPE_MAX_NODES = 10, SHAPE_MAX_POINTS = 8 };

struct shape_facts {
	const char *name;
	int dimension, nodes;
	int points; /* of integration; 0 if the shape is not computed with */
};

static const struct shape_facts shape_facts[SHAPE_COUNT] = {
	[SHAPE_POINT] = { "points", 0, 1, 0 },           [SHAPE_LINE2] = { "lines", 1, 2, 0 },
	[SHAPE_LINE3] = { "3-node lines", 1, 3, 0 },     [SHAPE_TRI3] = { "3-node triangles", 2, 3, 0 },
	[SHAPE_TRI6] = { "6-node triangles", 2, 6, 3 },  [SHAPE_QUAD4] = { "quadrilaterals", 2, 4, 4 },
	[SHAPE_TET4] = { "4-node tetrahedra", 3, 4, 0 }, [SHAPE_TET10] = { "10-node tetrahedra", 3, 10, 4 },
	[SHAPE_WEDGE6] = { "wedges", 3, 6, 0 },          [SHAPE_HEX8] = { "hexahedra", 3, 8, 8 },
};

/* The corners that each mid-edge node of a quadratic line, triangle or tetrahedron lies between. */
static const int simplex_edges[6][2] = { { 0, 1 }, { 1, 2 }, { 2, 0 }, { 0, 3 }, { 1, 3 }, { 2, 3 } };

struct integration_point {
	double gradient[SHAPE_MAX_NODES][3]; /* of each node's shape function */
	double volume;                       /* negative in a mirrored element */
};

/* xyz holds the element's nodes. */
struct integration_point shape_point(enum shape, int point, double xyz[][3]);
