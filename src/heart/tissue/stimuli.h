/* Currents given to a box of the tissue or to a label, once or periodically. */
#pragma once
#include "tissue/engine.h"

struct stimulus {
	int label;        /* 0 for a box */
	double box[2][3]; /* its least and greatest corner, in mm */
	double start_ms, duration_ms, a_per_f, period_ms, count;
	piece_list nodes;
	bool is_on;
};

/* Starts zeroed. */
typedef ARRAY(struct stimulus) stimulus_list;

/* Collective. */
int stimuli_open(stimulus_list *, const struct domain *, const struct settings *, struct error *e);
void stimuli_close(stimulus_list *);

/* Give the engine the currents of its present step.  Returns the next step at which they may change. */
int64_t stimuli_apply(stimulus_list *, struct engine *, const struct settings *);
