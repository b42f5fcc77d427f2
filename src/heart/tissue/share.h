/* Sharing the tissue among ranks, and telling what a number of ranks would need. */
#pragma once
#include <stdio.h>

#include "tissue/engine.h"

/* Collective.  Open this rank's engine on a box that suits its measured speed, unless that does not fit its memory. */
int share_tissue(struct engine *, const struct body *, const struct settings *, const struct device *, struct error *e);

/* Time a sample here, and print a row of memory and run time for each of the rank counts. */
int share_predict(const struct body *, const struct settings *, const double *ranks, int count, FILE *,
		  struct error *e);
