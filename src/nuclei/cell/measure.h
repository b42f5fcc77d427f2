/* The integrals and boundary values of a relaxed cell. */
#pragma once
#include "cell/cell.h"

enum shape { SHAPE_FLAT, SHAPE_DROP, SHAPE_BUBBLE, SHAPE_SHELL /* more than one surface */ };

struct measures {
	double free_energy, entropy; /* of the whole cell; nucleons without their rest mass, electrons with it */
	double held_electron_energy; /* what the mean potential adds to the mu of electrons that are held uniform */
	double coulomb_energy, pressure;
	double mu[SPECIES]; /* as the energies */
	double central_density, gas_density[NUCLEONS];
	double rms_radius[NUCLEONS]; /* of what stands above the gas */
};

struct measures cell_measure(const struct cell *);

/* Richardson's extrapolation to shells of no width. */
struct measures measures_extrapolate(const struct measures *coarse, const struct measures *fine);

/* The most by which their densities differ anywhere. */
double cell_density_gap(const struct cell *coarse, const struct cell *fine);
enum shape cell_shape(const struct cell *);

/* The outermost radius at which the density changes as fast as in a nuclear surface; 0 if there is none. */
double cell_surface_radius(const struct cell *);
