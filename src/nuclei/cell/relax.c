#include "cell/relax.h"
#include "cell/newton.h"
#include <stdlib.h>

enum { MOST_STEPS = 1000 };
#define LONGEST_STEP_MEV 16.0
#define LAST_STEP_MEV 1e-3 /* the error after it is about its square */
#define LAST_MISCOUNT 1e-5
#define FIRST_DAMPING 0.02
#define LEAST_DAMPING 1e-3

/*
 * Newton's method finds the three mu well by itself, and correcting them in fixed fields makes a dripping gas come
 * and go for ever.  So only a count that is too far off to have a useful slope is corrected.
 */
#define HOPELESS_LOG_MISCOUNT 100

static double larger_magnitude(double so_far, double x)
{
	return fabs(x) <= so_far ? so_far : fabs(x);
}

/* The drop in mass is ten times as large as the wells that it helps to make, and changes as much faster. */
static double step_length(const struct cell *cell, const struct cell_change *change)
{
	double length = 0;

	for (int i = 0; i < cell->grid.count; i++) {
		length = larger_magnitude(length, change->sites[i].mass_drop * 0.1);
		for (int q = 0; q < NUCLEONS; q++)
			length = larger_magnitude(length, change->sites[i].eta[q]);
	}
	return length;
}

static void advance(struct cell *cell, const struct cell_change *change, double share)
{
	for (int q = 0; q < SPECIES; q++)
		cell->mu[q] += share * change->mu[q];
	for (int i = 0; i < cell->grid.count; i++) {
		struct site *site = &cell->sites[i];

		for (int f = 0; f < FIELDS; f++)
			site->field[f] += share * change->sites[i].field[f];
		for (int q = 0; q < SPECIES; q++)
			site->eta[q] += share * change->sites[i].eta[q];
		site->mass_drop += share * change->sites[i].mass_drop;
	}
}

/* Aim at steps of a few MeV, and end undamped. */
static double next_damping(double damping, double length)
{
	damping *= fmin(fmax(length / (2 * LONGEST_STEP_MEV), 0.03), 2);
	if (length > LONGEST_STEP_MEV)
		return fmax(damping, LEAST_DAMPING);
	return damping < LEAST_DAMPING / 10 ? 0 : damping;
}

static bool descend(struct cell *cell, double damping, void *scratch, struct cell_change *change)
{
	const struct newton_kernel *newton = ISA_PICK(newton_kernel);

	for (int step = 0; step < MOST_STEPS; step++) {
		if (!newton->step(cell, damping, scratch, change)) {
			damping = fmax(3 * damping, LEAST_DAMPING);
			continue;
		}
		double length = step_length(cell, change);
		if (!isfinite(length))
			return false;
		advance(cell, change, fmin(1, LONGEST_STEP_MEV / length));
		if (!cell_fill(cell, HOPELESS_LOG_MISCOUNT))
			return false;
		if (damping == 0 && length < LAST_STEP_MEV && cell_miscount(cell) < LAST_MISCOUNT)
			return true;
		damping = next_damping(damping, length);
	}
	return false;
}

bool cell_relax(struct cell *cell, enum guess guess)
{
	void *scratch = alloc_aligned(cell->grid.count, NEWTON_SCRATCH_BYTES_PER_SHELL);
	struct cell_change change = { .sites = NEW(struct site_change, cell->grid.count) };
	bool converged = cell_fill(cell, guess == GUESS_ROUGH ? 0.1 : HOPELESS_LOG_MISCOUNT) &&
			 descend(cell, guess == GUESS_ROUGH ? FIRST_DAMPING : 0, scratch, &change);

	free(scratch);
	free(change.sites);
	return converged;
}
