/* One point of a sweep: a nucleus in its cell beside uniform matter, or a nucleus in vacuum. */
#pragma once
#include "cell/measure.h"
#include "matter/saturation.h"

/* Starts zeroed.  Nothing that it keeps from one point changes the answer to another. */
struct solver {
	struct model model;
	enum electron_kind electrons;
	double critical_T; /* both zero until they are needed */
	struct saturation saturation;
	struct cell coarse, fine;
	struct site flat; /* the last point's uniform matter */
};

struct point {
	double nb, T, A, Ye;
};

enum state {
	STATE_FAILED,
	STATE_UNIFORM,
	STATE_CLUSTER,
	STATE_METASTABLE,
	STATE_BUBBLE,
	STATE_SHELL,
	STATE_BOUND,
	STATE_UNBOUND
};

/* The columns of nuclei(1).  The profile of a state that has one is in the solver's fine cell. */
struct solution {
	enum state state;
	double R, E, F, dE, dF, Ec, mun, mup, mupe, nc, gn, gp, Ncl, Zcl, Fcl, rn, rp;
	double P, entropy, etot, ftot;
	double pair_cost; /* of one more proton and electron; mupe, unless the electrons are held uniform */
};

void solver_use(struct solver *, const struct model *, enum electron_kind);
double solver_critical_T(struct solver *);
const struct saturation *solver_saturation(struct solver *);

/* Starts from a drop of that many nucleons, at most A; the rest are gas.  With none, the matter stays uniform. */
struct solution solve_point(struct solver *, struct point, double drop_nucleons);
struct solution solve_isolated(struct solver *, double A, double Z);
void solver_free(struct solver *);
