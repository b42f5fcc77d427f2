#include "cell/cell.h"
#include "matter/root.h"
#include <stdlib.h>

void cell_lay_out(struct cell *cell, const struct cell_spec *spec, struct grid grid)
{
	cell->spec = *spec;
	cell->grid = grid;
	cell->excess[ELECTRON] = 0;
	cell->shells = alloc_resize(cell->shells, grid.count, sizeof *cell->shells);
	cell->sites = alloc_resize(cell->sites, grid.count, sizeof *cell->sites);
	grid_shells(&grid, cell->shells);
}

void cell_free(struct cell *cell)
{
	free(cell->shells);
	free(cell->sites);
}

struct filling {
	struct cell *cell;
	enum species species;
};

static double particle_excess(void *context, double mu, double *slope)
{
	const struct filling *filling = context;
	struct cell *cell = filling->cell;
	const struct cell_spec *spec = &cell->spec;
	enum species q = filling->species;
	double shift = mu - cell->mu[q], count = 0, count_slope = 0;

	cell->mu[q] = mu;
	for (int i = 0; i < cell->grid.count; i++) {
		struct site *site = &cell->sites[i];

		site->eta[q] += shift;
		if (q == ELECTRON)
			spec->electron_law(&site->gas[q], ELECTRON_MASS, site->eta[q], spec->T);
		else
			gas_general(&site->gas[q], spec->model->nucleon_mass[q] - site->mass_drop, site->eta[q],
				    spec->T);
		count += cell->shells[i].volume * site->gas[q].n;
		count_slope += cell->shells[i].volume * site->gas[q].n_eta;
	}
	cell->excess[q] = count - spec->particles[q];
	*slope = count_slope / count;
	return log(count / spec->particles[q]);
}

bool cell_fill(struct cell *cell, double tolerance)
{
	int moving = cell->spec.electrons == ELECTRONS_RESPOND ? SPECIES : NUCLEONS;

	for (int q = 0; q < moving; q++) {
		double mu = cell->mu[q];

		if (!root_find((struct root){ particle_excess, &(struct filling){ cell, q }, -INFINITY, INFINITY,
					      .reach = 10, .tolerance = 1e-14, .close_enough = tolerance },
			       &mu))
			return false;
	}
	return true;
}

double cell_miscount(const struct cell *cell)
{
	return fabs(cell->excess[NEUTRON]) + fabs(cell->excess[PROTON]) + fabs(cell->excess[ELECTRON]);
}
