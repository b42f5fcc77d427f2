/* Nucleons that exchange mesons, with couplings that depend on the baryon density (Typel and Wolter 1999). */
#pragma once
#include "base/params.h"
#include "matter/units.h"

/* The order is that of elimination in a Newton step: the one attractive field comes last. */
enum field { COULOMB, RHO, OMEGA, SIGMA, FIELDS };

struct meson {
	double mass, strength, a, b, c, d; /* rho has no b, c or d */
};

struct model {
	double nucleon_mass[NUCLEONS], reference_density;
	struct meson meson[FIELDS]; /* the photon's is all zero */
};

#define MODEL_NAMES "DD2|TW99|DD2TF"
enum model_name { MODEL_DD2, MODEL_TW99, MODEL_DD2TF, MODEL_COUNT };

extern const char *const model_names[MODEL_COUNT];
extern const struct param model_params[];

struct model model_named(enum model_name);

/* A coupling and its first two derivatives by density. */
struct coupling {
	double value, slope, curvature;
};

static inline struct coupling rational_coupling(const struct meson *meson, double x, double per_density)
{
	double u = x + meson->d, fall = 1 / (1 + meson->c * u * u), scale = meson->strength * meson->a;
	double rise = 2 * scale * (meson->b - meson->c) * fall * fall * per_density;

	return (struct coupling){ scale * (1 + meson->b * u * u) * fall, rise * u,
				  rise * (1 - 3 * meson->c * u * u) * fall * per_density };
}

/* Fills all but the photon's. */
static inline void model_couplings(const struct model *model, double n, struct coupling coupling[FIELDS])
{
	double per_density = 1 / model->reference_density, x = n * per_density;
	double rate = -model->meson[RHO].a * per_density;
	double rho = model->meson[RHO].strength * exp(model->meson[RHO].a * (1 - x));

	coupling[RHO] = (struct coupling){ rho, rho * rate, rho * rate * rate };
	coupling[OMEGA] = rational_coupling(&model->meson[OMEGA], x, per_density);
	coupling[SIGMA] = rational_coupling(&model->meson[SIGMA], x, per_density);
}
