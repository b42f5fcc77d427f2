/* Gradient projection on the surrogate.  Unlike a genetic search, it can slide along several constraints at once. */
#pragma once
#include "search/surrogate.h"

/* Move the continuous variables of p down the first objective, by a few steps of about this length. */
void descend(const struct surrogate *, struct point *p, double length);
