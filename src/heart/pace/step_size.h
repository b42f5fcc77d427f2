/* Finding a time step that suits a model we have never seen. */
#pragma once
#include "pace/pacing.h"

/* The pacing's step, halved up to four times until its first beat's APD90 has converged to about 0.8 ms. */
double converged_dt_ms(const struct pacing *);
