/*
 * One Newton step on all the unknowns of a cell, in time proportional to its shells.
 *
 * The free energy is least in sigma, and greatest in the other fields and the three mu.  So damping sigma alone is
 * Levenberg's method on the free energy, and the signs of the pivots tell whether the step leads downhill.
 */
#pragma once
#include "cell/cell.h"
#include "par/isa.h"

struct site_change {
	double field[FIELDS], eta[SPECIES], mass_drop;
};

struct cell_change {
	struct site_change *sites;
	double mu[SPECIES];
};

enum { NEWTON_SCRATCH_BYTES_PER_SHELL = 7 * 64 };

struct newton_kernel {
	/* Sigma's operator is taken 1 + damping times.  Fails if the damped free energy is not convex. */
	bool (*step)(const struct cell *, double damping, void *aligned_scratch, struct cell_change *);
};
ISA_DECLARE(struct newton_kernel, newton_kernel);
