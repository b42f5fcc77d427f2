#include "cell/guess.h"
#include "matter/uniform.h"

#define DROP_DENSITY 0.14
#define DROP_SURFACE_FM 0.6

double drop_radius(double nucleons)
{
	return cbrt(nucleons / (4 * M_PI / 3 * DROP_DENSITY));
}

/* A drop of liquid in a gas, each as if it were uniform matter. */
struct drop {
	double radius, charge;
	struct uniform liquid, gas;
};

static bool drop_make(struct drop *drop, const struct cell_spec *spec)
{
	const double *all = spec->particles;
	double size = spec->drop_nucleons, volume = cell_volume(spec);
	double density = fmax(DROP_DENSITY, size / volume);
	/* A drop that has the choice takes more than its share of the protons. */
	double protons = fmin(all[PROTON], size * fmax(all[PROTON] / (all[NEUTRON] + all[PROTON]), 0.3));
	double gas_neutrons = fmax(all[NEUTRON] - (size - protons), 0), gas_protons = all[PROTON] - protons;

	*drop = (struct drop){ .radius = fmin(drop_radius(size), spec->radius), .charge = protons };
	if (gas_neutrons + gas_protons > 1 && !uniform_solve(&drop->gas, spec->model, fmax(gas_neutrons, 1e-3) / volume,
							     fmax(gas_protons, 1e-3) / volume, spec->T))
		return false;
	return uniform_solve(&drop->liquid, spec->model, density * (1 - protons / size), density * protons / size,
			     spec->T);
}

/* The Coulomb energy of a proton near an even ball of charge, in the electrons, if any, that cancel it. */
static double drop_potential(const struct drop *drop, const struct cell_spec *spec, double r)
{
	double protons = r < drop->radius ? (3 - square(r / drop->radius)) / (2 * drop->radius) : 1 / r;
	double electrons = spec->electrons == ELECTRONS_NONE ? 0 : (3 - square(r / spec->radius)) / (2 * spec->radius);

	return CHARGE_SQUARED * drop->charge * (protons - electrons);
}

static double blend(double inside, double liquid, double gas)
{
	return gas + inside * (liquid - gas);
}

static void guess_site(struct site *site, const struct cell *cell, const struct drop *drop, double r)
{
	const struct uniform *liquid = &drop->liquid, *gas = &drop->gas;
	double inside = 1 / (1 + exp(fmin((r - drop->radius) / DROP_SURFACE_FM, 100)));

	site->mass_drop = blend(inside, liquid->site.mass_drop, gas->site.mass_drop);
	for (int f = RHO; f < FIELDS; f++)
		site->field[f] = blend(inside, liquid->site.field[f], gas->site.field[f]);
	site->field[COULOMB] = drop_potential(drop, &cell->spec, r);
	for (int q = 0; q < NUCLEONS; q++)
		site->eta[q] =
			cell->mu[q] - blend(inside, liquid->mu[q] - liquid->site.eta[q], gas->mu[q] - gas->site.eta[q]);
	site->eta[PROTON] -= site->field[COULOMB];
	site->eta[ELECTRON] = cell->mu[ELECTRON] + (cell->spec.electrons == ELECTRONS_RESPOND) * site->field[COULOMB];
}

bool cell_start(struct cell *cell, const struct cell_spec *spec, double core_radius, double spacing)
{
	struct drop drop;
	struct gas electrons = { 0 };

	cell_lay_out(cell, spec, grid_make(spec->radius, core_radius, spacing));
	cell->mu[ELECTRON] = NAN;
	if (!drop_make(&drop, spec) ||
	    !gas_of_density(&electrons, spec->electron_law, ELECTRON_MASS,
			    spec->particles[ELECTRON] / cell_volume(spec), spec->T, &cell->mu[ELECTRON]))
		return false;
	cell->mu[NEUTRON] = drop.liquid.mu[NEUTRON];
	cell->mu[PROTON] = drop.liquid.mu[PROTON] + drop_potential(&drop, spec, drop.radius / 2);
	for (int i = 0; i < cell->grid.count; i++) {
		guess_site(&cell->sites[i], cell, &drop, cell->shells[i].r);
		cell->sites[i].gas[ELECTRON] = electrons;
	}
	return true;
}

/* The parabola through three neighbours, a quarter of a step from the middle one. */
static double quarter_step(double behind, double here, double ahead)
{
	return (5 * ahead + 30 * here - 3 * behind) / 32;
}

void cell_refine(struct cell *fine, const struct cell *coarse)
{
	int last = coarse->grid.count - 1;

	cell_lay_out(fine, &coarse->spec, grid_halved(coarse->grid));
	for (int q = 0; q < SPECIES; q++)
		fine->mu[q] = coarse->mu[q];
	for (int i = 0; i < fine->grid.count; i++) {
		/* Both ends are mirrors. */
		const struct site *here = &coarse->sites[i / 2];
		const struct site *inner = here - (i / 2 > 0), *outer = here + (i / 2 < last);
		const struct site *ahead = i % 2 ? outer : inner, *behind = i % 2 ? inner : outer;
		struct site *site = &fine->sites[i];

		for (int f = 0; f < FIELDS; f++)
			site->field[f] = quarter_step(behind->field[f], here->field[f], ahead->field[f]);
		for (int q = 0; q < SPECIES; q++)
			site->eta[q] = quarter_step(behind->eta[q], here->eta[q], ahead->eta[q]);
		site->mass_drop = quarter_step(behind->mass_drop, here->mass_drop, ahead->mass_drop);
		site->gas[ELECTRON] = here->gas[ELECTRON];
	}
}
