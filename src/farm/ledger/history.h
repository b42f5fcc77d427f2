/* What has been done so far, in this run and in those that it resumes. */
#pragma once
#include "input/tasks.h"
#include "ledger/taskset.h"

/* Starts zeroed. */
struct history {
	struct taskset ended, succeeded;
	uint64_t output_bytes; /* of those tasks */
	uint64_t log_bytes;
	uint64_t fingerprint; /* of the inputs and settings, if there is a checkpoint */
};

/* From the job log or the checkpoint, as the settings say.  Refuses those of other tasks. */
int history_recover(struct history *, const struct settings *, struct tasks *, struct error *e);

/* Write the checkpoint. */
int history_save(struct history *, const char *path, struct error *e);
void history_free(struct history *);
