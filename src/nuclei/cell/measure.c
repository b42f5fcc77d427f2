#include "cell/measure.h"

static double rms_radius(const struct cell *cell, enum species q)
{
	double gas = cell->sites[cell->grid.count - 1].gas[q].n, count = 0, moment = 0;

	for (int i = 0; i < cell->grid.count; i++) {
		double excess = cell->sites[i].gas[q].n - gas;

		/* The proton gas is thinner near the nucleus than at the wall. */
		if (excess > 0) {
			count += cell->shells[i].volume * excess;
			moment += cell->shells[i].volume * excess * square(cell->shells[i].r);
		}
	}
	return count > 0 ? sqrt(moment / count) : 0;
}

struct measures cell_measure(const struct cell *cell)
{
	const struct cell_spec *spec = &cell->spec;
	const struct site *wall = &cell->sites[cell->grid.count - 1];
	struct measures m = { .free_energy = ELECTRON_MASS * spec->particles[ELECTRON],
			      .pressure = site_pressure(wall, spec->model) + wall->gas[ELECTRON].pressure,
			      .mu = { cell->mu[NEUTRON], cell->mu[PROTON], cell->mu[ELECTRON] + ELECTRON_MASS },
			      .central_density = site_density(cell->sites) };
	double mean_potential = 0;

	for (int i = 0; i < cell->grid.count; i++) {
		const struct site *site = &cell->sites[i];
		const struct gas *gas = site->gas;
		double volume = cell->shells[i].volume;

		m.free_energy += volume * (site_free_energy(site, spec->model) +
					   gas_free_energy(&gas[ELECTRON], site->eta[ELECTRON]));
		m.entropy += volume * (gas[NEUTRON].entropy + gas[PROTON].entropy + gas[ELECTRON].entropy);
		m.coulomb_energy += volume * site->field[COULOMB] * (gas[PROTON].n - gas[ELECTRON].n) / 2;
		mean_potential += volume * site->field[COULOMB] / cell_volume(spec);
	}
	if (spec->electrons == ELECTRONS_UNIFORM) {
		m.held_electron_energy = -mean_potential;
		m.pressure -= mean_potential * wall->gas[ELECTRON].n;
	}
	for (int q = 0; q < NUCLEONS; q++) {
		m.gas_density[q] = wall->gas[q].n;
		m.rms_radius[q] = rms_radius(cell, q);
	}
	return m;
}

static double limit(double coarse, double fine)
{
	return fine + (fine - coarse) / 3;
}

struct measures measures_extrapolate(const struct measures *coarse, const struct measures *fine)
{
	struct measures m = { .free_energy = limit(coarse->free_energy, fine->free_energy),
			      .entropy = limit(coarse->entropy, fine->entropy),
			      .coulomb_energy = limit(coarse->coulomb_energy, fine->coulomb_energy),
			      .held_electron_energy = limit(coarse->held_electron_energy, fine->held_electron_energy),
			      .pressure = limit(coarse->pressure, fine->pressure),
			      .central_density = fmax(limit(coarse->central_density, fine->central_density), 0) };

	for (int q = 0; q < SPECIES; q++)
		m.mu[q] = limit(coarse->mu[q], fine->mu[q]);
	for (int q = 0; q < NUCLEONS; q++) {
		m.gas_density[q] = fmax(limit(coarse->gas_density[q], fine->gas_density[q]), 0);
		m.rms_radius[q] = limit(coarse->rms_radius[q], fine->rms_radius[q]);
	}
	return m;
}

double cell_density_gap(const struct cell *coarse, const struct cell *fine)
{
	double widest = 0;

	for (int i = 0; i < coarse->grid.count; i++) {
		double mean = (site_density(&fine->sites[2 * i]) + site_density(&fine->sites[2 * i + 1])) / 2;
		double gap = fabs(mean - site_density(&coarse->sites[i]));

		widest = gap > widest ? gap : widest;
	}
	return widest;
}

enum shape cell_shape(const struct cell *cell)
{
	double least = INFINITY, most = 0;

	for (int i = 0; i < cell->grid.count; i++) {
		least = fmin(least, site_density(&cell->sites[i]));
		most = fmax(most, site_density(&cell->sites[i]));
	}
	if (most - least < 1e-4 * most)
		return SHAPE_FLAT;

	double halfway = (least + most) / 2;
	int surfaces = 0;
	for (int i = 1; i < cell->grid.count; i++)
		surfaces += (site_density(&cell->sites[i]) > halfway) != (site_density(&cell->sites[i - 1]) > halfway);
	if (surfaces > 1)
		return SHAPE_SHELL;
	return site_density(cell->sites) > halfway ? SHAPE_DROP : SHAPE_BUBBLE;
}

double cell_surface_radius(const struct cell *cell)
{
	for (int i = cell->grid.count - 1; i > 0; i--)
		if (fabs(site_density(&cell->sites[i]) - site_density(&cell->sites[i - 1])) > 1e-3)
			return cell->shells[i].r;
	return 0;
}
