/* Pulsatile flow, true in time, repeated until one cycle is like the last. */
#pragma once
#include "base/buffer.h"
#include "flow/outcome.h"
#include "flow/waveform.h"

enum { PHASES = 100 };

struct pulse {
	const struct waveform *waveform;
	double tolerance;
	int64_t most_cycles;
	struct frames *frames; /* or NULL */
	int64_t frame_count;

	struct outcome mean; /* over the last cycle */
	struct buffer trace; /* the table of its phases */
	int cycles;
};

int pulse_run(struct pulse *, struct flow *, struct error *e);
