/* Matter at one place: the nucleon gases in given fields.  Both uniform matter and the cells are made of these. */
#pragma once
#include "matter/gas.h"
#include "matter/model.h"

struct site {
	double field[FIELDS];
	double eta[SPECIES];
	double mass_drop; /* m - m*, which is G_sigma sigma in a solution */
	struct gas gas[SPECIES];
};

static inline double site_density(const struct site *site)
{
	return site->gas[NEUTRON].n + site->gas[PROTON].n;
}

/* How the nucleons and the mesons of a site act on one another. */
struct interaction {
	struct coupling coupling[FIELDS];
	double charge[FIELDS]; /* n_p - n_e, n_p - n_n, n and -ns: what each field couples to */
	double rearrangement;
	double potential[NUCLEONS]; /* mu less the bare mass and eta */
};

static inline struct interaction site_interaction(const struct site *site, const struct model *model)
{
	const struct gas *gas = site->gas;
	struct interaction i;

	i.charge[COULOMB] = gas[PROTON].n - gas[ELECTRON].n;
	i.charge[RHO] = gas[PROTON].n - gas[NEUTRON].n;
	i.charge[OMEGA] = site_density(site);
	i.charge[SIGMA] = -gas[NEUTRON].ns - gas[PROTON].ns;
	i.coupling[COULOMB] = (struct coupling){ .value = 1 };
	model_couplings(model, site_density(site), i.coupling);
	i.rearrangement = 0;
	for (int f = RHO; f < FIELDS; f++)
		i.rearrangement += i.coupling[f].slope * site->field[f] * i.charge[f];

	double common = i.coupling[OMEGA].value * site->field[OMEGA] - site->mass_drop + i.rearrangement;
	double isovector = i.coupling[RHO].value * site->field[RHO];
	i.potential[NEUTRON] = common - isovector;
	i.potential[PROTON] = common + isovector + site->field[COULOMB];
	return i;
}

/* Per fm^3, without rest masses or the electrons' own; the fields must be those of the densities. */
double site_free_energy(const struct site *, const struct model *);

/* Of nucleons and mesons, where the fields have no slope. */
double site_pressure(const struct site *, const struct model *);
