/* The lattice-Boltzmann solver, on all ranks together.  Its units are the node, the step and the fluid's density. */
#pragma once
#include "lattice/links.h"
#include "lattice/mirror.h"

/* At each node of a domain. */
struct motion {
	float velocity[3], pressure;
};

struct lattice {
	struct links links;
	struct mirror mirror;
	const struct lattice_kernels *kernels;
	struct sweep sweep;
	struct ends_job ends;
	struct end_state *states; /* one for each opening; set what is given before lattice_start() or lattice_run() */
	float *moments;           /* of all ranks' chunks */
	int64_t *halo_slots[2];   /* on a GPU: borrowed and lent */
	float *halo_values;
};

int lattice_open(struct lattice *, const struct domain *, struct slabs *, bool gpu, struct error *e);
void lattice_close(struct lattice *);

/* Start from a field in which a lattice speed of 1 is speed_unit, and a lattice pressure of 1 is pressure_unit. */
void lattice_start(struct lattice *, double viscosity, const struct motion *, double speed_unit, double pressure_unit);

/* An even number of steps. */
void lattice_run(struct lattice *, int steps);

/*
 * Fill in the fluid nodes of the field, and the last outflows of the states, on every rank.  *top_speed is that of the
 * fastest node on the lattice; if the flow has blown up it is infinite, and the field is left alone.
 */
int lattice_read(struct lattice *, struct motion *, double speed_unit, double pressure_unit, double *top_speed,
		 struct error *e);
