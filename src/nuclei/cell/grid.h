/* Concentric shells as finite volumes: even through the core, then widening geometrically to the wall. */
#pragma once

struct shell {
	double r, volume;
	double conductance; /* area of the outer face over the distance to the next centre, or to the wall */
};

struct grid {
	double radius, spacing, core_steps, steps; /* lengths of the core and of the whole, in steps of the mapping */
	int count;
};

struct grid grid_make(double radius, double core_radius, double spacing);

/* Each shell cut in two, on the same mapping: what Richardson's extrapolation needs. */
struct grid grid_halved(struct grid);
void grid_shells(const struct grid *, struct shell *shells);
