/* The classic experiments, as histories. */
#pragma once
#include "batch/study.h"
#include "given/timeline.h"

enum protocol_kind { PROTOCOL_ISOMETRIC, PROTOCOL_TWITCH, PROTOCOL_RELEASE, PROTOCOL_FORCE_VELOCITY, PROTOCOL_LOAD };

struct protocol {
	enum protocol_kind kind;
	struct timeline timeline; /* a duration of NAN takes the protocol's own */
	double activation, stretch;
	double peak_s, release_s, release_by, load_mpa;
	double slowest_per_s, fastest_per_s, velocity_count;
};

/* "release:at=0.3,by=0.02".  The timeline must be filled in. */
int protocol_parse(struct protocol *, const char *text, struct error *e);

/* Give the study, which has its laws, the histories. */
int protocol_apply(const struct protocol *, struct study *, struct error *e);
