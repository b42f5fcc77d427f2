/* From the user's geometry, --inlet and --outlet to a domain. */
#pragma once
#include <stdio.h>

#include "base/cli.h"
#include "shape/vessel.h"

struct plumbing {
	text_list inlets, outlets; /* as typed */
	struct condition inflow;   /* for the inlets that state none; NAN if there is none */
};

int plumbing_open(struct domain *, const struct vessel_request *, const struct plumbing *, struct error *e);

/* The table of the ends that the geometry comes with. */
int plumbing_list(const struct vessel_request *, FILE *, struct error *e);

/* "flow", "velocity" or "pressure". */
extern const char *const GIVEN_NAMES[3];
