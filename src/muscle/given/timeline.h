/* Equal time steps that end on a duration. */
#pragma once
#include <math.h>
#include <stdint.h>

enum { TIMELINE_MAX_STEPS = 100000000 };

struct timeline {
	double duration_s, dt_s;
};

static inline double timeline_steps(struct timeline line)
{
	return fmax(1, ceil(line.duration_s / line.dt_s - 1e-6));
}

/* When step number 1, 2, ... ends.  It is rounded to the picosecond, so that it equals the time that a user types. */
static inline double timeline_at_s(struct timeline line, int64_t step)
{
	return step >= timeline_steps(line) ? line.duration_s : round(step * line.dt_s * 1e12) / 1e12;
}
