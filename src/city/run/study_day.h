/* Inside a study: one day, and its checkpoints. */
#pragma once
#include "run/city_study.h"

void day_prepare(struct study *);
void day_wake(struct study *);

/* Set all capacities as they are at that time, and return when one next changes. */
int32_t day_restrict(struct study *, int32_t time_s);

/* Returns like study_run(). */
int day_run(struct study *, struct error *e);

/* Bring together what the workers have recorded: counts, arrivals and times on all ranks, and moves on the first. */
void day_gather(struct study *);

/* Adds the day's result and diary. */
void day_finish(struct study *);

/* Arrivals are added up over ranks in pairs, as 64-bit numbers. */
static inline size_t arrival_pairs(const struct study *s)
{
	return (s->people->stages.count + 1) / 2;
}

static inline size_t tally_count(const struct study *s)
{
	return s->times.bins * s->people->net->links.count;
}

uint64_t study_fingerprint(const struct study *);
int study_save(struct study *, struct error *e);

/* Returns 1 with the saved day prepared, 0 if there is no checkpoint, or -1. */
int study_resume(struct study *, struct error *e);
