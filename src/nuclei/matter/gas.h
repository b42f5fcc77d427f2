/* An ideal relativistic Fermi gas of spin 1/2, with its antiparticles.  eta is the chemical potential less the mass. */
#pragma once
#include "matter/units.h"
#include <stdbool.h>

#define STATES (1 / (M_PI * M_PI * HBAR_C_CUBED)) /* per fm^3 and k^2 dk */
#define ANTIPARTICLE_FREE 25 /* the chemical potential, over T, beyond which there are none to speak of */

struct gas {
	double n, ns, pressure, entropy; /* net and scalar density; all per fm^3 */
	double n_eta, n_mass, ns_mass;   /* derivatives; those by mass are at fixed eta */
};

typedef void gas_law(struct gas *, double mass, double eta, double T);

/* Right everywhere, by the fastest method that is. */
gas_law gas_general;

/* The fastest law for electrons of at least about this density.  It may leave ns and the derivatives by mass unset. */
gas_law *gas_electron_law(double n, double T);

/* The gas of density n, and its eta.  On entry *eta is a guess, or NAN. */
bool gas_of_density(struct gas *, gas_law *, double mass, double n, double T, double *eta);

/* Without the rest mass. */
static inline double gas_free_energy(const struct gas *gas, double eta)
{
	return eta * gas->n - gas->pressure;
}
