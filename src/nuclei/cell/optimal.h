/* The cell of least free energy per baryon: a row of an equation of state. */
#pragma once
#include "cell/solve.h"

/* Sets at->A, which is NAN where uniform matter is best, and at->Ye too in beta equilibrium. */
struct solution solve_optimal(struct solver *, struct point *at, bool in_beta_equilibrium);
