/* A whole musclefe run, with all that it writes. */
#pragma once
#include "fem/body.h"

struct run_files {
	const char *table, *vtk, *svg, *checkpoint; /* the table's NULL is stdout; the others' is none */
	int64_t steps_per_frame;
};

/* Collective. */
int run_to_end(struct body *, const struct run_files *, struct error *e);
