/* The pseudo-ECG: the potential that the tissue's currents raise in an unbounded bath. */
#pragma once
#include "tissue/engine.h"
#include "tissue/series.h"

/* Starts zeroed. */
struct ecg {
	size_t count;
	double (*index)[3]; /* of each electrode, in the grid */
	real_list potentials_mv;
};

int ecg_open(struct ecg *, const struct geometry *, const struct settings *, struct error *e);
void ecg_close(struct ecg *);

/* Collective.  Add a row from the host's V. */
void ecg_sample(struct ecg *, struct engine *, const struct settings *);
