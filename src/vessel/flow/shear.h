/* The wall, as the points where it crosses the lattice's axes, and the stress on it. */
#pragma once
#include "lattice/lattice.h"

struct wall_point {
	uint32_t node; /* of fluid */
	int link;
	struct vec place, inward; /* in nodes, along the lattice's axes */
	double area, slope;       /* the last is the level's gradient */
};
typedef ARRAY(struct wall_point) wall_list;

struct stress {
	struct vec shear; /* along the wall, in Pa */
	double pressure;
};

void wall_find(wall_list *, const struct domain *);

/* At points 0, every, 2 every... of the wall, in that order.  Collective. */
void wall_stress(const wall_list *, size_t every, const struct domain *, const struct motion *, double viscosity_pa_s,
		 struct stress *);

/* The mean of the points' values at the fluid nodes next to them, and NaN elsewhere; for the caller to free. */
float *wall_paint(const wall_list *, const struct domain *, const double *values);
