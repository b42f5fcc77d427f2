/* The figures by which a model's symmetric matter is known. */
#pragma once
#include "matter/model.h"

struct saturation {
	double density, energy_per_baryon, incompressibility, symmetry_energy, symmetry_slope, mass_ratio;
};

/* All NAN for a model whose cold matter does not hold together. */
struct saturation saturation_of(const struct model *);

/* Above it, liquid and gas are one phase.  INFINITY if it cannot be found. */
double critical_temperature(const struct model *);
