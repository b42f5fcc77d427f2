/* Finding the beats in a voltage, one step at a time.  This header is shared with CUDA. */
#pragma once
#include <stdint.h>

#include "math/kernel.h"

/* In the unit that V is stored in.  A node must fall below rearm before it can fire again: a notch is no new beat. */
struct levels {
	double activation, rearm, repolarisation;
};

/* A node's pulse is a count of its beats, shifted up past these flags; 0 is a node at rest. */
enum { PULSE_REFRACTORY = 1, PULSE_IN_BEAT = 2, PULSE_COUNT_SHIFT = 2 };

enum beat_event { BEAT_ACTIVATION, BEAT_REPOLARISATION, BEAT_NOTHING };

/* A beat that is under way when a run starts is not counted. */
KERNEL uint32_t pulse_at_start(const struct levels *at, double v)
{
	return v >= at->activation ? PULSE_REFRACTORY : 0;
}

/* Follow V through one step.  For an event, *share says how far into the step it came. */
KERNEL enum beat_event beat_follow(const struct levels *at, uint32_t *pulse, double before, double after, double *share)
{
	if (before < at->activation && after >= at->activation && !(*pulse & PULSE_REFRACTORY)) {
		*pulse = (*pulse + (1 << PULSE_COUNT_SHIFT)) | PULSE_REFRACTORY | PULSE_IN_BEAT;
		*share = (at->activation - before) / (after - before);
		return BEAT_ACTIVATION;
	}
	if (after < at->rearm)
		*pulse &= ~(uint32_t)PULSE_REFRACTORY;
	if (before >= at->repolarisation && after < at->repolarisation && (*pulse & PULSE_IN_BEAT)) {
		*pulse &= ~(uint32_t)PULSE_IN_BEAT;
		*share = (at->repolarisation - before) / (after - before);
		return BEAT_REPOLARISATION;
	}
	return BEAT_NOTHING;
}
