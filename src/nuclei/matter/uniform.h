/* Uniform nuclear matter, and the electron gas that makes it neutral. */
#pragma once
#include "matter/site.h"

/* Per fm^3.  Nucleons come without their rest mass, electrons with it. */
struct bulk {
	double free_energy, entropy, pressure;
};

struct uniform {
	struct bulk bulk;
	double mu[NUCLEONS];
	struct site site;
};

struct electrons {
	struct bulk bulk;
	double mu;
};

bool uniform_solve(struct uniform *, const struct model *, double n_n, double n_p, double T);
bool electrons_solve(struct electrons *, gas_law *, double n, double T);

/* The Ye between 0 and 1 at which excess(), the free energy gained per baryon by a rise in Ye, is zero. */
bool beta_equilibrium(double (*excess)(void *context, double Ye), void *context, double tolerance, double *Ye);

/* That of uniform matter, without neutrinos. */
bool uniform_beta_equilibrium(const struct model *, double nb, double T, double *Ye);
