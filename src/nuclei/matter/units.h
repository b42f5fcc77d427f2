/* Energies, masses and temperatures are in MeV and lengths in fm throughout; entropy is in units of k_B. */
#pragma once
#include <math.h>

#define HBAR_C 197.3269804
#define HBAR_C_CUBED (HBAR_C * HBAR_C * HBAR_C)
#define CHARGE_SQUARED 1.43996455
#define ELECTRON_MASS 0.51099895

enum species { NEUTRON, PROTON, ELECTRON, SPECIES };
enum { NUCLEONS = ELECTRON };

static inline double square(double x)
{
	return x * x;
}
