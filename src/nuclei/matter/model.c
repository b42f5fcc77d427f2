#include "matter/model.h"

const char *const model_names[MODEL_COUNT] = { "DD2", "TW99", "DD2TF" };

/* The initial values are DD2: Typel, Roepke, Klaehn, Blaschke and Wolter 2010. */
#define SHAPE(field, letter, name, initial) \
	PARAM(struct model, meson[field].letter, #letter "_" name, "", initial, 0, 10, "density dependence of G_" name)

const struct param model_params[] = {
	PARAM(struct model, nucleon_mass[NEUTRON], "m_n", "MeV", 939.56536, 500, 2000, "neutron mass"),
	PARAM(struct model, nucleon_mass[PROTON], "m_p", "MeV", 938.27203, 500, 2000, "proton mass"),
	PARAM(struct model, reference_density, "n_ref", "fm^-3", 0.149065, 0.05, 0.5,
	      "unit of density in the couplings"),
	PARAM(struct model, meson[SIGMA].mass, "m_sigma", "MeV", 546.212459, 300, 1200, "sigma mass"),
	PARAM(struct model, meson[OMEGA].mass, "m_omega", "MeV", 783, 300, 1200, "omega mass"),
	PARAM(struct model, meson[RHO].mass, "m_rho", "MeV", 763, 300, 1200, "rho mass"),
	PARAM(struct model, meson[SIGMA].strength, "G_sigma", "", 10.686681, 0, 30, "sigma coupling"),
	PARAM(struct model, meson[OMEGA].strength, "G_omega", "", 13.342362, 0, 30, "omega coupling"),
	PARAM(struct model, meson[RHO].strength, "G_rho", "", 3.626940, 0, 30,
	      "rho coupling to n_p - n_n, not to half of it"),
	SHAPE(SIGMA, a, "sigma", 1.357630),
	SHAPE(SIGMA, b, "sigma", 0.634442),
	SHAPE(SIGMA, c, "sigma", 1.005358),
	SHAPE(SIGMA, d, "sigma", 0.575810),
	SHAPE(OMEGA, a, "omega", 1.369718),
	SHAPE(OMEGA, b, "omega", 0.496475),
	SHAPE(OMEGA, c, "omega", 0.817753),
	SHAPE(OMEGA, d, "omega", 0.638452),
	SHAPE(RHO, a, "rho", 0.518903),
	{ 0 },
};

/* Typel and Wolter 1999. */
static const struct model tw99 = {
	.nucleon_mass = { 939, 939 },
	.reference_density = 0.153,
	.meson[SIGMA] = { 550, 10.72854, 1.365469, 0.226061, 0.409704, 0.901995 },
	.meson[OMEGA] = { 783, 13.29015, 1.402488, 0.172577, 0.344293, 0.983955 },
	.meson[RHO] = { .mass = 763, .strength = 3.66098, .a = 0.515 },
};

struct model model_named(enum model_name name)
{
	struct model model = { 0 };

	if (name == MODEL_TW99)
		return tw99;
	params_reset(model_params, &model);
	if (name == MODEL_DD2TF) {
		/* The same uniform matter with a thinner surface, which makes up for Thomas-Fermi's underbinding. */
		const double sigma_mass = 577.9;

		model.meson[SIGMA].strength *= sigma_mass / model.meson[SIGMA].mass;
		model.meson[SIGMA].mass = sigma_mass;
	}
	return model;
}
