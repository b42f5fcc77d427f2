/* The S1-S2 protocol: after the pacing's last beat, one more, early. */
#pragma once
#include "pace/pacing.h"

struct intervals {
	double shortest_ms, longest_ms, step_ms;
};

/* Writes the table "interval di peak dvdt_max apd50 apd90", for each S2 that comes after the S1's APD90. */
int restitution_run(const struct pacing *, const struct intervals *, FILE *, struct error *);
