#include "cell/optimal.h"
#include "matter/root.h"
#include "matter/uniform.h"

#define SMALLEST_A 20.0
#define LARGEST_A 1e6
#define SCAN_FACTOR 1.5
/* A large cell is best only when most of it is gas, so its first guess is a nucleus of no more than this. */
#define LARGEST_DROP 300.0

struct search {
	struct solver *solver;
	struct point at;
	struct solution last;
	double known_A; /* a cell that held a nucleus, or 0 */
	double best_A, best_ftot;
	bool failed;
};

static bool holds_nucleus(struct search *search, double A)
{
	search->at.A = A;
	search->last = solve_point(search->solver, search->at, fmin(A, LARGEST_DROP));
	search->failed |= search->last.state == STATE_FAILED;
	return search->last.state != STATE_FAILED && search->last.state != STATE_UNIFORM;
}

/* d(F/A)/d(ln A) at fixed density and Ye, from dF = mu dA - P dV: far less noisy than F/A near its minimum. */
static double growth_cost(void *context, double log_A, double *slope)
{
	struct search *search = context;
	const struct solution *s = &search->last;
	const double *mass = search->solver->model.nucleon_mass;
	double Ye = search->at.Ye;

	(void)slope;
	if (!holds_nucleus(search, exp(log_A)))
		return search->at.A < search->known_A ? -INFINITY : INFINITY;
	/* Shells within shells imitate flat slabs ever better as the cell grows: that way lies no minimum. */
	if (s->state == STATE_SHELL)
		return INFINITY;
	if (s->ftot < search->best_ftot) {
		search->best_ftot = s->ftot;
		search->best_A = search->at.A;
	}
	return (1 - Ye) * (mass[NEUTRON] + s->mun) + Ye * (mass[PROTON] + s->pair_cost) - s->P / search->at.nb -
	       s->ftot;
}

static bool find_any_nucleus(struct search *search)
{
	if (search->known_A && holds_nucleus(search, search->known_A))
		return true;
	for (int i = 0; SMALLEST_A * pow(SCAN_FACTOR, i) < LARGEST_A; i++)
		if (holds_nucleus(search, SMALLEST_A * pow(SCAN_FACTOR, i)))
			return true;
	return false;
}

static bool find_best_nucleus(struct search *search)
{
	if (!find_any_nucleus(search))
		return false;
	double log_A = log(search->at.A);

	search->known_A = search->best_A = search->at.A;
	search->best_ftot = search->last.ftot;
	root_find((struct root){ growth_cost, search, 0, log(LARGEST_A), .reach = log(SCAN_FACTOR), .tolerance = 1e-4 },
		  &log_A);
	/* The search may have ended at a jump to another shape, rather than at a minimum. */
	if (search->last.state == STATE_SHELL || (search->last.ftot - search->best_ftot) * search->at.A > 0.05)
		holds_nucleus(search, search->best_A);
	search->known_A = search->at.A;
	return search->last.dF < 0;
}

/* Leaves the best state at this Ye, and returns d(F/A)/dYe. */
static double optimise_at(void *context, double Ye)
{
	struct search *search = context;
	const double *mass = search->solver->model.nucleon_mass;

	search->at.Ye = Ye;
	if (!find_best_nucleus(search)) {
		search->at.A = 1;
		search->last = solve_point(search->solver, search->at, 0);
		search->at.A = NAN;
	}
	return mass[PROTON] + search->last.pair_cost - mass[NEUTRON] - search->last.mun;
}

struct solution solve_optimal(struct solver *solver, struct point *at, bool in_beta_equilibrium)
{
	struct search search = { solver, *at, .failed = false };
	struct solution *s = &search.last;
	double Ye = at->Ye;

	if (in_beta_equilibrium) {
		search.failed = !uniform_beta_equilibrium(&solver->model, at->nb, at->T, &Ye);
		/* Nuclei are richer in protons than thin uniform matter is. */
		Ye = fmin(fmax(Ye, 0.03), 0.45);
		search.failed |= !beta_equilibrium(optimise_at, &search, 1e-5, &Ye);
	} else {
		optimise_at(&search, Ye);
	}
	if (search.failed || s->state == STATE_FAILED)
		return (struct solution){ .state = STATE_FAILED };
	*at = search.at;
	if (s->state == STATE_UNIFORM)
		s->R = s->E = s->F = NAN;
	return *s;
}
