/* How fast each rank is, and so how many models it should get. */
#pragma once
#include "batch/study.h"
#include "bridge/engine.h"
#include "io/chunkmap.h"

/* Collective.  Writes the table `speed capacity device`, a row for each rank, to out if that is not NULL. */
int calibrate_print(const struct engine *, const struct huxley_law *, FILE *out, struct error *e);

/* Collective.  Ranges of cases: by measured speed if there are GPUs among the ranks, else by threads. */
int calibrate_share(struct chunkmap *, const struct study *, const struct engine *, struct error *e);
