/* Where a surface of triangles is meant to be open, and where it only has holes. */
#pragma once
#include "shape/surface.h"

enum rim_kind { RIM_HOLE, RIM_OPEN_END, RIM_FLAT_CAP };

struct rim_edge {
	uint32_t from, to;
	uint32_t wall; /* the triangle beside it that is not part of a cap */
};

struct rim {
	enum rim_kind kind;
	struct vec centre, outward;
	double area, radius;
	ARRAY(struct rim_edge) edges;
	ARRAY(uint32_t) cap; /* its triangles */
};
typedef ARRAY(struct rim) rim_list;

/* Ends come before holes, and the larger first. */
void rims_find(const struct surface *, rim_list *);
void rims_free(rim_list *);

/* Make the surface tight at a rim: with a lid on it, or on a straight extension of this length. */
void rim_close(struct surface *, const struct rim *, double extension_mm);
