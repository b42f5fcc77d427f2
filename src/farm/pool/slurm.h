/* What is particular to Slurm. */
#pragma once
#include "pool/pool.h"

/* Append what sbatch is told before the user's own flags, which therefore win. */
void slurm_flags(const struct pool_options *, struct buffer *command);

/* Our jobs in the queue.  False if Slurm did not answer. */
bool slurm_list(struct buffer *listing);

/* Whether the job is in that list.  If it waits for what can never come, reason says what. */
bool slurm_has(const struct buffer *listing, const char *id, struct path *reason);

/* Cancel by name, which also finds a job whose id a dying binder never saved, and wait for the queue to empty. */
void slurm_clear(const struct pool_options *);
