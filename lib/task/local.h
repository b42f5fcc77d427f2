/* The local back end's state, shared by its two ways of running tasks: a command each, or resident workers. */
#pragma once
#include "task/backend.h"
#include "task/guard.h"
#include "task/job.h"
#include "task/ticket.h"

struct slot {
	struct job job;
	struct tickets running; /* several only for a worker */
	double since_s;         /* when the first of them began */
	bool active;            /* the job's end has yet to be dealt with */

	struct buffer header; /* the worker's, with its newline */
	bool has_answered;
	double patience_s; /* how long it may be silent before we look at it */
};

struct local {
	struct executor executor;
	struct executor_options options;
	struct shell shell;
	struct guard guard;
	int empty_input;
	double epoch_s;     /* when clock_s() was 0 */
	double next_look_s; /* when a timeout needs attention */

	struct slot *slots;
	struct pollfd *watch;
	struct tickets waiting, done;
	struct ticket *returned;
	double polled_s;

	int depth;    /* how many requests a worker may have at once */
	int suspects; /* how many to run one at a time, to find which of them ends a worker */
	bool dismissed;
	bool batching;  /* workers answer only when their input ends */
	bool reassured; /* one has answered, or the user was told that none has */
};

/* A try has ended with its result's status filled in: queue it to be tried again, or to be returned. */
void local_settle(struct local *, struct slot *, struct ticket *, double seconds);

/* Give the first running ticket the fate of the slot's job. */
struct ticket *local_take_ended(struct slot *);

int workers_dispatch(struct local *, struct error *e);

/* After the slot's job has advanced. */
int worker_advance(struct local *, struct slot *, double now_s, struct error *e);
