/* The fluid: the part of a shape that lies between the cuts of its inlets and outlets. */
#pragma once
#include "base/alloc.h"
#include "lattice/d3q19.h"
#include "shape/level.h"

enum given { GIVEN_PRESSURE, GIVEN_FLOW, GIVEN_VELOCITY };

/* In Pa; or ml/s or a mean of m/s, into an inlet or out of an outlet. */
struct condition {
	enum given given;
	double value;
};

/* A disc in space, in mm, across the shape.  Its radius may be infinite. */
struct cut {
	struct vec centre, normal;
	double radius;
	bool inlet;
	struct condition condition;
};
typedef ARRAY(struct cut) cut_list;

/* One connected place where a cut meets the fluid.  Lengths are in nodes. */
struct opening {
	struct vec centre, outward;
	double radius, area;
	size_t cut;
	bool inlet;
	struct condition condition; /* a pressure, or its own part of the flow into the fluid */
	struct level profile;       /* developed flow through it: see shape/section.h */
	ARRAY(int64_t) nodes;       /* of fluid, with a link through it */
};

/* NODE_BEYOND + k lies just beyond opening k. */
enum { NODE_SOLID, NODE_FLUID, NODE_BEYOND, MOST_OPENINGS = 250 };

struct domain {
	struct level level;
	uint8_t *kinds;
	int64_t step[DIRECTIONS]; /* from a node to its neighbours */
	int64_t fluid_count;
	ARRAY(struct opening) openings;
};

/* Takes over the level, also on failure. */
int domain_open(struct domain *, struct level *, const cut_list *, struct error *e);
void domain_close(struct domain *);

static inline double domain_dx_mm(const struct domain *d)
{
	return d->level.grid.spacing[0];
}

static inline struct vec direction_vec(int i)
{
	return vec(direction(i, 0), direction(i, 1), direction(i, 2));
}

/* How far along link i of a fluid node the wall is. */
static inline double domain_wall_fraction(const struct domain *d, int64_t node, int i)
{
	double here = d->level.values[node], there = d->level.values[node + d->step[i]];

	return there > 0 ? 0.5 : here / (here - there);
}
