/* A spherical Wigner-Seitz cell on one grid: what is given, and the unknowns. */
#pragma once
#include "cell/grid.h"
#include "matter/site.h"

#define ELECTRON_NAMES "tf|uniform"
enum electron_kind { ELECTRONS_RESPOND, ELECTRONS_UNIFORM, ELECTRONS_NONE };

struct cell_spec {
	const struct model *model;
	double radius, T;
	double particles[SPECIES];
	double drop_nucleons; /* the size of the first guess */
	enum electron_kind electrons;
	gas_law *electron_law;
};

struct cell {
	struct cell_spec spec;
	struct grid grid;
	struct shell *shells;
	struct site *sites;
	double excess[SPECIES]; /* of particles */
	double mu[SPECIES]; /* less the bare masses; a proton's Coulomb energy at the wall is cell_wall_potential() */
};

/* Make room, and leave the sites unset.  A cell starts zeroed, and may be used again and again. */
void cell_lay_out(struct cell *, const struct cell_spec *, struct grid);

/* Bring the gases up to date, and shift each mu until the cell holds its particles within this logarithmic error. */
bool cell_fill(struct cell *, double tolerance);

/* How many particles were too many or too few after that. */
double cell_miscount(const struct cell *);
void cell_free(struct cell *);

static inline double cell_volume(const struct cell_spec *spec)
{
	return 4 * M_PI / 3 * spec->radius * spec->radius * spec->radius;
}

static inline double cell_wall_potential(const struct cell_spec *spec)
{
	return CHARGE_SQUARED * (spec->particles[PROTON] - spec->particles[ELECTRON]) / spec->radius;
}
