/* The jobs that pilots run as: local processes, or jobs of Slurm or of another batch system.  Their files are in jobs/.
 */
#pragma once
#include "pool/pool.h"
#include <sys/types.h>

enum { JOB_TAG_SIZE = 16 };

struct batch_job {
	char tag[JOB_TAG_SIZE]; /* our name for it */
	char *id, *cancel;      /* the batch system's name for it, and the command that takes that name */
	pid_t pid;              /* instead, of a local one */
	bool joined, inherited;
	double started_s; /* when its log was first seen, or 0 */
};

struct batch {
	const struct pool_options *options;
	ARRAY(struct batch_job) jobs;
	double next_look_s, look_interval_s;
};

/* Takes over the jobs that an earlier binder left. */
int batch_open(struct batch *, const struct pool_options *, struct error *e);

/* Cancel every job, and wait until they are gone. */
void batch_close(struct batch *);

int batch_submit(struct batch *, struct error *e);
struct batch_job *batch_find(struct batch *, const char *tag);

/* How many have not joined yet; and cancel the latest of those. */
int batch_waiting(const struct batch *);
void batch_withdraw(struct batch *);

/* The job is over; with cancel, make sure of that. */
void batch_forget(struct batch *, struct batch_job *, bool cancel);

enum batch_news { BATCH_FINE, BATCH_REFUSED, BATCH_FAILED_START, BATCH_HOPELESS };

/* Forget the jobs that will never join, and say why. */
enum batch_news batch_review(struct batch *, double now_s, struct error *why);
