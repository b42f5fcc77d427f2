#include "cell/solve.h"
#include "cell/guess.h"
#include "cell/relax.h"
#include "matter/uniform.h"
#include <string.h>

#define SPACING_FM 0.16    /* of the coarse grid */
#define CORE_MARGIN_FM 4.0 /* from a surface to where the shells have doubled in width */
#define VACUUM_RADIUS_FM 16.0
#define ALIKE_DENSITY_GAP 1e-3
enum { MOST_HALVINGS = 4 };

void solver_free(struct solver *solver)
{
	cell_free(&solver->coarse);
	cell_free(&solver->fine);
}

static bool relax_coarse(struct cell *cell, const struct cell_spec *spec)
{
	double surface = drop_radius(spec->drop_nucleons);

	/* A highly charged drop swells into a shell, and may leave the narrow part of the grid. */
	for (;;) {
		double core = surface + CORE_MARGIN_FM;

		if (!cell_start(cell, spec, core, SPACING_FM) || !cell_relax(cell, GUESS_ROUGH))
			return false;
		surface = cell_surface_radius(cell);
		if (surface < core - CORE_MARGIN_FM / 4)
			return true;
	}
}

/* Where a shape is about to vanish, a finer grid may slide to another; extrapolating between the two would be wrong. */
static bool relax_fine(struct solver *solver, bool *alike)
{
	for (int halvings = 1;; halvings++) {
		cell_refine(&solver->fine, &solver->coarse);
		if (!cell_relax(&solver->fine, GUESS_CLOSE))
			return false;
		*alike = cell_density_gap(&solver->coarse, &solver->fine) < ALIKE_DENSITY_GAP;
		if (*alike || halvings == MOST_HALVINGS)
			return true;

		struct cell spare = solver->coarse;
		solver->coarse = solver->fine;
		solver->fine = spare;
	}
}

/* The measures are set unless the shape is flat. */
static bool solve_cell(struct solver *solver, const struct cell_spec *spec, enum shape *shape,
		       struct measures *measures)
{
	bool alike;

	if (!relax_coarse(&solver->coarse, spec))
		return false;
	*shape = cell_shape(&solver->coarse);
	if (*shape == SHAPE_FLAT)
		return true;
	if (!relax_fine(solver, &alike))
		return false;
	*shape = cell_shape(&solver->fine);

	struct measures coarse = cell_measure(&solver->coarse), fine = cell_measure(&solver->fine);
	*measures = alike ? measures_extrapolate(&coarse, &fine) : fine;
	return true;
}

static struct solution solution_of(const struct measures *m, double radius)
{
	return (struct solution){ .R = radius,
				  .Ec = m->coulomb_energy,
				  .mun = m->mu[NEUTRON],
				  .mup = m->mu[PROTON],
				  .mupe = m->mu[PROTON] + m->mu[ELECTRON],
				  .pair_cost = m->mu[PROTON] + m->mu[ELECTRON] + m->held_electron_energy,
				  .nc = m->central_density,
				  .gn = m->gas_density[NEUTRON],
				  .gp = m->gas_density[PROTON],
				  .rn = m->rms_radius[NEUTRON],
				  .rp = m->rms_radius[PROTON],
				  .P = m->pressure };
}

struct solution solve_isolated(struct solver *solver, double A, double Z)
{
	struct cell_spec spec = {
		&solver->model, fmax(VACUUM_RADIUS_FM, 2 * drop_radius(A)), 0, { A - Z, Z, 0 }, A, ELECTRONS_NONE,
		gas_general
	};
	struct measures measures;
	enum shape shape;

	if (Z == 0 || Z == A)
		return (struct solution){ .state = STATE_UNBOUND };
	if (!solve_cell(solver, &spec, &shape, &measures))
		return (struct solution){ .state = STATE_FAILED };
	/* With a gas at the wall, the numbers would be those of the box. */
	if (shape == SHAPE_FLAT || site_density(&solver->fine.sites[solver->fine.grid.count - 1]) > 0)
		return (struct solution){ .state = STATE_UNBOUND };

	struct solution s = solution_of(&measures, spec.radius);
	s.E = s.F = measures.free_energy;
	s.state = s.mup < 0 && s.E < 0 ? STATE_BOUND : STATE_METASTABLE;
	return s;
}

void solver_use(struct solver *solver, const struct model *model, enum electron_kind electrons)
{
	// NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a needless "differs" costs only time
	if (memcmp(&solver->model, model, sizeof *model))
		solver->critical_T = solver->saturation.density = 0;
	solver->model = *model;
	solver->electrons = electrons;
}

double solver_critical_T(struct solver *solver)
{
	if (!solver->critical_T)
		solver->critical_T = critical_temperature(&solver->model);
	return solver->critical_T;
}

const struct saturation *solver_saturation(struct solver *solver)
{
	if (solver->saturation.density == 0)
		solver->saturation = saturation_of(&solver->model);
	return &solver->saturation;
}

static bool may_hold_nucleus(struct solver *solver, struct point at)
{
	/* Finding a model's limits takes as long as a cell does, and skipping them only means trying the cell. */
	const double surely_cool = 12, surely_thin = 0.15;

	if (at.Ye == 0 || at.Ye == 1 || (at.nb > surely_thin && at.nb > 1.5 * solver_saturation(solver)->density))
		return false;
	return at.T <= surely_cool || at.T < solver_critical_T(solver);
}

static struct measures uniform_measures(const struct uniform *matter, const struct electrons *electrons,
					struct point at)
{
	double volume = at.A / at.nb;

	return (struct measures){ .free_energy = volume * (matter->bulk.free_energy + electrons->bulk.free_energy),
				  .entropy = volume * (matter->bulk.entropy + electrons->bulk.entropy),
				  .pressure = matter->bulk.pressure + electrons->bulk.pressure,
				  .mu = { matter->mu[NEUTRON], matter->mu[PROTON], electrons->mu },
				  .central_density = at.nb,
				  .gas_density = { (1 - at.Ye) * at.nb, at.Ye * at.nb } };
}

/* What is left of the cell when its gas is taken to fill all of it. */
static bool subtract_gas(struct solution *s, const struct cell_spec *spec)
{
	double volume = cell_volume(spec);
	struct uniform gas = { 0 };

	if (s->gn + s->gp > 1e-30 && !uniform_solve(&gas, spec->model, s->gn, s->gp, spec->T))
		return false;
	s->Ncl = spec->particles[NEUTRON] - s->gn * volume;
	s->Zcl = spec->particles[PROTON] - s->gp * volume;
	s->Fcl = s->F - gas.bulk.free_energy * volume;
	return true;
}

static enum state state_of(enum shape shape, double dF)
{
	if (shape == SHAPE_DROP)
		return dF < 0 ? STATE_CLUSTER : STATE_METASTABLE;
	if (shape == SHAPE_FLAT)
		return STATE_UNIFORM;
	return shape == SHAPE_BUBBLE ? STATE_BUBBLE : STATE_SHELL;
}

struct solution solve_point(struct solver *solver, struct point at, double drop_nucleons)
{
	const struct solution failed = { .state = STATE_FAILED };
	const double *mass = solver->model.nucleon_mass;
	double volume = at.A / at.nb, Z = at.Ye * at.A, n_p = at.Ye * at.nb;
	struct cell_spec spec = {
		&solver->model,    cbrt(volume / (4 * M_PI / 3)), at.T, { at.A - Z, Z, Z }, drop_nucleons,
		solver->electrons, gas_electron_law(n_p, at.T)
	};
	struct uniform matter;
	struct electrons electrons;
	struct measures measures;
	enum shape shape = SHAPE_FLAT;

	if (!uniform_solve(&matter, spec.model, at.nb - n_p, n_p, at.T) ||
	    !electrons_solve(&electrons, spec.electron_law, n_p, at.T) ||
	    (drop_nucleons > 0 && may_hold_nucleus(solver, at) && !solve_cell(solver, &spec, &shape, &measures)))
		return failed;
	struct measures flat = uniform_measures(&matter, &electrons, at);
	if (shape == SHAPE_FLAT)
		measures = flat;
	solver->flat = matter.site;
	solver->flat.gas[ELECTRON].n = n_p;

	struct solution s = solution_of(&measures, spec.radius);
	s.dF = measures.free_energy - flat.free_energy;
	s.dE = s.dF + at.T * (measures.entropy - flat.entropy);
	s.F = s.dF + volume * matter.bulk.free_energy;
	s.E = s.dE + volume * (matter.bulk.free_energy + at.T * matter.bulk.entropy);
	s.entropy = measures.entropy / at.A;
	s.ftot = measures.free_energy / at.A + (1 - at.Ye) * mass[NEUTRON] + at.Ye * mass[PROTON];
	s.etot = s.ftot + at.T * s.entropy;
	s.state = state_of(shape, s.dF);
	return shape == SHAPE_FLAT || subtract_gas(&s, &spec) ? s : failed;
}
