#include "matter/uniform.h"
#include "matter/root.h"

struct mass_search {
	struct site *site;
	const struct model *model;
	double n[NUCLEONS], T;
	double drop_per_ns;
	bool failed;
};

static double excess_mass_drop(void *context, double drop, double *slope)
{
	struct mass_search *search = context;
	double ns = 0, ns_mass = 0;

	for (int q = 0; q < NUCLEONS; q++) {
		struct gas *gas = &search->site->gas[q];

		search->failed |= !gas_of_density(gas, gas_general, search->model->nucleon_mass[q] - drop, search->n[q],
						  search->T, &search->site->eta[q]);
		ns += gas->ns;
		if (gas->n_eta > 0)
			ns_mass += gas->ns_mass - (gas->n_eta - gas->n_mass) * gas->n_mass / gas->n_eta;
	}
	*slope = 1 + search->drop_per_ns * ns_mass;
	return drop - search->drop_per_ns * ns;
}

bool uniform_solve(struct uniform *matter, const struct model *model, double n_n, double n_p, double T)
{
	struct site *site = &matter->site;
	struct coupling coupling[FIELDS];
	double field_per_charge[FIELDS], lightest = fmin(model->nucleon_mass[NEUTRON], model->nucleon_mass[PROTON]);

	model_couplings(model, n_n + n_p, coupling);
	for (int f = RHO; f < FIELDS; f++)
		field_per_charge[f] = coupling[f].value * HBAR_C_CUBED / square(model->meson[f].mass);
	*site = (struct site){ .eta = { NAN, NAN } };

	struct mass_search search = { site, model, { n_n, n_p }, T, coupling[SIGMA].value * field_per_charge[SIGMA],
				      false };
	site->mass_drop = fmin(search.drop_per_ns * (n_n + n_p), lightest / 2);
	if (!root_find((struct root){ excess_mass_drop, &search, -INFINITY, lightest, .reach = 100,
				      .tolerance = 1e-11 * site->mass_drop + 1e-13 * T },
		       &site->mass_drop) ||
	    search.failed)
		return false;
	site->field[RHO] = field_per_charge[RHO] * (n_p - n_n);
	site->field[OMEGA] = field_per_charge[OMEGA] * (n_n + n_p);
	site->field[SIGMA] = field_per_charge[SIGMA] * (site->gas[NEUTRON].ns + site->gas[PROTON].ns);

	struct interaction interaction = site_interaction(site, model);
	for (int q = 0; q < NUCLEONS; q++)
		matter->mu[q] = site->eta[q] + interaction.potential[q];
	matter->bulk =
		(struct bulk){ site_free_energy(site, model), site->gas[NEUTRON].entropy + site->gas[PROTON].entropy,
			       site_pressure(site, model) };
	return true;
}

bool electrons_solve(struct electrons *electrons, gas_law *law, double n, double T)
{
	struct gas gas;
	double eta = NAN;

	if (!gas_of_density(&gas, law, ELECTRON_MASS, n, T, &eta))
		return false;
	electrons->mu = ELECTRON_MASS + eta;
	electrons->bulk = (struct bulk){ electrons->mu * n - gas.pressure, gas.entropy, gas.pressure };
	return true;
}

struct beta_search {
	double (*excess)(void *context, double Ye);
	void *context;
};

static double excess_by_log_odds(void *context, double log_odds, double *slope)
{
	const struct beta_search *search = context;

	(void)slope;
	return search->excess(search->context, 1 / (1 + exp(-log_odds)));
}

bool beta_equilibrium(double (*excess)(void *context, double Ye), void *context, double tolerance, double *Ye)
{
	/* Beyond these odds, matter is of one kind of nucleon to all the digits printed. */
	const double widest = 25;
	double log_odds = fmax(fmin(log(*Ye / (1 - *Ye)), widest - 1), 1 - widest);
	bool found = root_find((struct root){ excess_by_log_odds, &(struct beta_search){ excess, context }, -widest,
					      widest, .reach = 0.5, .tolerance = tolerance },
			       &log_odds);

	*Ye = 1 / (1 + exp(-log_odds));
	return found || fabs(log_odds) > widest - 2 * tolerance;
}

struct conditions {
	const struct model *model;
	double nb, T;
};

static double uniform_excess(void *context, double Ye)
{
	const struct conditions *at = context;
	const double *mass = at->model->nucleon_mass;
	struct uniform matter;
	struct electrons electrons;

	if (!uniform_solve(&matter, at->model, (1 - Ye) * at->nb, Ye * at->nb, at->T) ||
	    !electrons_solve(&electrons, gas_general, Ye * at->nb, at->T))
		return NAN;
	return mass[PROTON] + matter.mu[PROTON] + electrons.mu - mass[NEUTRON] - matter.mu[NEUTRON];
}

bool uniform_beta_equilibrium(const struct model *model, double nb, double T, double *Ye)
{
	struct conditions at = { model, nb, T };

	*Ye = 0.05;
	return beta_equilibrium(uniform_excess, &at, 1e-9, Ye) && !isnan(uniform_excess(&at, *Ye));
}
