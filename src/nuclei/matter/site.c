#include "matter/site.h"

double site_free_energy(const struct site *site, const struct model *model)
{
	struct interaction i = site_interaction(site, model);

	double sum = -site->mass_drop * site_density(site); /* the gases count their energy from m* */

	for (int q = 0; q < NUCLEONS; q++)
		sum += gas_free_energy(&site->gas[q], site->eta[q]);
	for (int f = 0; f < FIELDS; f++)
		sum += (f == SIGMA ? -1 : 1) * i.coupling[f].value * site->field[f] * i.charge[f] / 2;
	return sum;
}

double site_pressure(const struct site *site, const struct model *model)
{
	double sum = site->gas[NEUTRON].pressure + site->gas[PROTON].pressure;

	for (int f = RHO; f < FIELDS; f++)
		sum += (f == SIGMA ? -1 : 1) * square(model->meson[f].mass * site->field[f]) / (2 * HBAR_C_CUBED);
	return sum + site_density(site) * site_interaction(site, model).rearrangement;
}
