/* Which of a model's variables are the membrane potential and the stimulus, and how the file itself paces. */
#pragma once
#include "algebra/system.h"

struct roles {
	int voltage; /* which state */
	double mv_per_unit, mv_at_zero;
	int own_stimulus, stimulus; /* variables, or NONE: the file's, and the one to drive */
	struct cell_protocol protocol;
	bool *retired; /* for each variable, whether only the file's own pacing needs it; the caller frees this */
};

/* By the names given, or else the file's marks, or else the usual names. */
int roles_find(struct roles *, const struct model *, const char *stimulus, const char *voltage, struct error *);
