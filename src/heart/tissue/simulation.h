/* A whole run of monodomain.  Every function is collective. */
#pragma once
#include "io/output.h"
#include "par/frames.h"
#include "tissue/ecg.h"
#include "tissue/probes.h"
#include "tissue/stimuli.h"

struct simulation {
	const struct settings *settings;
	struct body body;
	struct engine engine;
	stimulus_list stimuli;
	struct probes probes;
	struct ecg ecg;
	struct frames *frames;
	struct buffer frames_mark; /* from a checkpoint */
	uint64_t key;              /* of the inputs and settings, for checkpoints */
};

/* Set everything up, carrying on from the checkpoint if there is one. */
int simulation_open(struct simulation *, const struct settings *, const struct device *, struct error *e);
void simulation_close(struct simulation *);

/* Run to the end and write the results.  Being stopped by a signal is a failure, after the checkpoint is saved. */
int simulation_run(struct simulation *, struct error *e);
