/* Points at which V is followed step by step.  Every rank knows all that they have seen. */
#pragma once
#include "tissue/engine.h"
#include "tissue/series.h"

enum { PROBE_CORNERS = 8 };

struct probe {
	double place_mm[3];
	double weight[PROBE_CORNERS];
	int64_t sample[PROBE_CORNERS]; /* where the engine samples that corner, or -1 if another rank does */
	int corners;
};

/* What a checkpoint keeps of a probe. */
struct probe_state {
	double v;
	uint32_t pulse, last_beat; /* the second is a place in the list of beats */
};

struct probe_beat {
	uint64_t probe;
	double time_ms[2]; /* by enum beat_event */
};

/* Starts zeroed. */
struct probes {
	ARRAY(struct probe) list;
	ARRAY(int64_t) nodes; /* for the engine to sample */
	size_t corners;       /* of all probes */
	struct probe_state *states;
	ARRAY(struct probe_beat) beats;
	real_list traces;
};

int probes_open(struct probes *, const struct domain *, const struct settings *, struct error *e);
void probes_close(struct probes *);

/* Collective.  Take in the host's V at the start of a run; then the samples of each batch of steps. */
void probes_begin(struct probes *, const struct engine *, const struct settings *);
void probes_follow(struct probes *, const struct engine *, int steps, const struct settings *);

/* A row for each beat of each probe. */
void probes_print(const struct probes *, FILE *);
