#include "matter/saturation.h"
#include "matter/root.h"
#include "matter/uniform.h"

#define NUDGE 1e-4 /* relative step of the central differences */

static double symmetric_pressure(const struct model *model, double n, double T)
{
	struct uniform matter;

	return uniform_solve(&matter, model, n / 2, n / 2, T) ? matter.bulk.pressure : NAN;
}

/* dP/dn */
static double stiffness(const struct model *model, double n, double T)
{
	return (symmetric_pressure(model, n * (1 + NUDGE), T) - symmetric_pressure(model, n * (1 - NUDGE), T)) /
	       (2 * NUDGE * n);
}

/* A quarter of d(mu_n - mu_p)/d(delta), where delta = (n_n - n_p) / n. */
static double symmetry_energy(const struct model *model, double n)
{
	double more = n * (1 + NUDGE) / 2, less = n * (1 - NUDGE) / 2;
	struct uniform rich, poor;

	if (!uniform_solve(&rich, model, more, less, 0) || !uniform_solve(&poor, model, less, more, 0))
		return NAN;
	return (rich.mu[NEUTRON] - rich.mu[PROTON] - poor.mu[NEUTRON] + poor.mu[PROTON]) / (8 * NUDGE);
}

static double cold_pressure(void *model, double n, double *slope)
{
	(void)slope;
	return symmetric_pressure(model, n, 0);
}

struct saturation saturation_of(const struct model *model)
{
	struct uniform matter;
	double n = 1.5 * model->reference_density;

	if (!root_find((struct root){ cold_pressure, (void *)model, 0.01, 2, .reach = 0.02, .tolerance = 1e-12 }, &n) ||
	    !uniform_solve(&matter, model, n / 2, n / 2, 0))
		return (struct saturation){ NAN, NAN, NAN, NAN, NAN, NAN };
	return (struct saturation){
		.density = n,
		.energy_per_baryon = matter.bulk.free_energy / n,
		.incompressibility = 9 * stiffness(model, n, 0),
		.symmetry_energy = symmetry_energy(model, n),
		.symmetry_slope = 3 *
				  (symmetry_energy(model, n * (1 + NUDGE)) - symmetry_energy(model, n * (1 - NUDGE))) /
				  (2 * NUDGE),
		.mass_ratio =
			1 - 2 * matter.site.mass_drop / (model->nucleon_mass[NEUTRON] + model->nucleon_mass[PROTON]),
	};
}

struct isotherm {
	const struct model *model;
	double T, softest_n;
};

static double stiffness_slope(void *context, double n, double *slope)
{
	const struct isotherm *at = context;
	double dn = 30 * NUDGE * n;

	(void)slope;
	return (symmetric_pressure(at->model, n + dn, at->T) - 2 * symmetric_pressure(at->model, n, at->T) +
		symmetric_pressure(at->model, n - dn, at->T)) /
	       (dn * dn);
}

static double least_stiffness(void *context, double T, double *slope)
{
	struct isotherm *at = context;

	(void)slope;
	at->T = T;
	if (!root_find((struct root){ stiffness_slope, at, 0.001, 2, .reach = 0.005, .tolerance = 1e-5 },
		       &at->softest_n))
		return NAN;
	return stiffness(at->model, at->softest_n, T);
}

double critical_temperature(const struct model *model)
{
	struct isotherm at = { model, .softest_n = model->reference_density / 3 };
	double T = 14;
	bool found = root_find((struct root){ least_stiffness, &at, 0, 100, .reach = 1, .tolerance = 1e-5 }, &T);

	return found ? T : INFINITY;
}
