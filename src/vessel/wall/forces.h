/*
 * The forces on one cell, or a vector of cells, and its step towards rest.  Touching cells repel as neo-Hookean
 * spheres, and stretched bonds pull (Zun 2019).  The step is a heavy ball's, scaled by the cell's own stiffness and
 * stopped whenever it runs uphill; it needs no global sum, so it cannot depend on how the cells are shared.
 */
#pragma once
#include "wall/relax.h"

struct balls {
	real x, y, z, r;
};

/* The including file defines it: the balls with these indices, one in each lane. */
KERNEL struct balls gather_balls(const struct ball *balls, const uint32_t *indices);

struct burden {
	real x, y, z, stiffness;
};

/* Adds the contact's stiffness, and returns its force. */
KERNEL real repulsion(real overlap, real radius_sum, real radius_product, float modulus, real *stiffness)
{
	const float pi = 3.14159265f;
	real depth = at_least(overlap, SPLAT(0.0f));
	real t2 = at_most(depth * radius_sum / radius_product, SPLAT(3.0f)), t = kernel_sqrt(t2);
	real pole = MAD(t, SPLAT(4.0f), SPLAT(-3 * pi));
	real shape = MAD(t2, SPLAT(16.0f), MAD(t, SPLAT(-36 * pi), SPLAT(27 * pi * pi)));
	real secant = 8 * modulus / 3 * radius_product * t * shape / (radius_sum * pole * pole);

	*stiffness = MAD(secant, t2 + 1.5f, *stiffness);
	return secant * depth;
}

KERNEL void add_neighbour(struct burden *sum, const struct relaxation *job, struct balls me, struct balls other,
			  real per_rest)
{
	real dx = me.x - other.x, dy = me.y - other.y, dz = me.z - other.z, reach = me.r + other.r;
	real distance = kernel_sqrt(MAD(dx, dx, MAD(dy, dy, dz * dz)));
	real overlap = SELECT(distance > 0, reach - distance, SPLAT(0.0f));
	real bond = job->bond_mpa * reach * reach,
	     stretch = at_least(MAD(distance, per_rest, SPLAT(-1.0f)), SPLAT(0.0f));
	real push = repulsion(overlap, reach, me.r * other.r, job->contact_mpa, &sum->stiffness) - bond * stretch;

	push = push / at_least(distance, SPLAT(1e-6f));
	sum->stiffness = MAD(bond, per_rest, sum->stiffness);
	sum->x = MAD(push, dx, sum->x);
	sum->y = MAD(push, dy, sum->y);
	sum->z = MAD(push, dz, sum->z);
}

/* The stent presses like several cells at once, and ever harder on one that is inside it. */
KERNEL void add_stent(struct burden *sum, const struct relaxation *job, struct balls me, const struct movers *m,
		      int lane)
{
	real nx = load(&m->stent[0][lane]), ny = load(&m->stent[1][lane]), nz = load(&m->stent[2][lane]);
	real overlap = me.r - MAD(nx, me.x, MAD(ny, me.y, MAD(nz, me.z, load(&m->stent[3][lane]))));
	real push = repulsion(overlap, 2 * me.r, me.r * me.r, STENT_CONTACTS * job->contact_mpa, &sum->stiffness);

	sum->x = MAD(push, nx, sum->x);
	sum->y = MAD(push, ny, sum->y);
	sum->z = MAD(push, nz, sum->z);
}

/* Returns where the cells move to. */
KERNEL struct balls relax_lanes(const struct relaxation *job, struct movers *m, int lane)
{
	struct balls me = gather_balls(job->from, &m->self[lane]);
	struct burden f = { SPLAT(0.0f), SPLAT(0.0f), SPLAT(0.0f), SPLAT(job->least_stiffness) };

	for (int k = 0; k < m->width; k++)
		add_neighbour(&f, job, me, gather_balls(job->from, &m->neighbours[k].index[lane]),
			      load(&m->neighbours[k].per_rest[lane]));
	add_stent(&f, job, me, m, lane);

	real vx = load(&m->velocity[0][lane]), vy = load(&m->velocity[1][lane]), vz = load(&m->velocity[2][lane]);
	real keep = SELECT(MAD(vx, f.x, MAD(vy, f.y, vz * f.z)) > 0, SPLAT(0.85f), SPLAT(0.0f)),
	     give = 1.2f / f.stiffness;
	vx = MAD(keep, vx, give * f.x);
	vy = MAD(keep, vy, give * f.y);
	vz = MAD(keep, vz, give * f.z);
	real brake =
		job->longest_step / at_least(kernel_sqrt(MAD(vx, vx, MAD(vy, vy, vz * vz))), SPLAT(job->longest_step));
	store(&m->velocity[0][lane], vx * brake);
	store(&m->velocity[1][lane], vy * brake);
	store(&m->velocity[2][lane], vz * brake);
	store(&m->force_squared[lane], MAD(f.x, f.x, MAD(f.y, f.y, f.z * f.z)));
	me.x = MAD(vx, brake, me.x);
	me.y = MAD(vy, brake, me.y);
	me.z = MAD(vz, brake, me.z);
	return me;
}
