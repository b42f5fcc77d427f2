/*
 * Runs tasks, wherever there are slots for them.  The caller submits while there is room, and waits for results:
 *
 *	if (rank_self() > 0)
 *		return executor_serve(&options, &e) ...
 *	executor = executor_open(&options, &e);
 *	while (work remains) {
 *		while (executor_room(executor) > 0 && there is a task)
 *			executor_submit(executor, &task, &e);
 *		if (executor_wait(executor, INFINITY, &result, &e) == 1) ...
 *	}
 *	executor_close(executor);
 *
 * However this process ends, also by SIGKILL, its tasks and their descendants end with it.  For one thread only.
 */
#pragma once
#include "base/error.h"
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct task {
	uint64_t id;   /* the task sees it as PARALLEL_SEQ */
	void *context; /* the caller's; it comes back with the result */

	/* Shell text, as template_render() gives it; no shell is started unless it needs one.  Unused by workers. */
	const char *command;
	const char *directory; /* where the command runs, or NULL */

	/* The command's stdin, if any.  For a worker: the request, a line of values between TABs, with no newline. */
	const char *input;
	size_t input_size;
	bool input_lasts; /* until the task has ended, so that it need not be copied */
};

struct task_output {
	const char *bytes; /* a NUL follows them */
	size_t size;
};

/* Of the last try.  What it points to lasts until the next executor_wait(). */
struct task_result {
	uint64_t id;
	void *context;
	int status, signal; /* one of them is 0; after a timeout, -1 and SIGTERM */
	bool timed_out;
	int rank, slot;          /* slots count from 1 on each host */
	double start_s, seconds; /* start_s counts from 1970 */
	struct task_output out, err;
};

static inline bool task_failed(const struct task_result *result)
{
	return result->status || result->signal;
}

struct executor_options {
	int slots;        /* for each rank; 0 is one for each of its CPUs, or of its GPUs */
	bool gpus;        /* give each slot a device of its own, through CUDA_VISIBLE_DEVICES */
	double timeout_s; /* for each try; 0 is none */
	int tries;        /* in all, before a failure is reported; 0 is 1 */

	/*
	 * Shell text that starts a resident worker in each slot, or NULL.  It answers each request with a line, which
	 * becomes the result's out; a line whose first word is FAIL becomes its err, with status 1.  Its stderr is
	 * ours.
	 */
	const char *worker;
	/* If not NULL, a worker gets this line first and gives a header first; out is then that header and the answer.
	 */
	const char *worker_header; /* that goes also for a row whose first cell is FAIL, though its status is 1 */

	/* These two are for executor_open_local().  Leave output uncaptured; or take whole lines of it as they come. */
	bool share_streams;
	void (*take_lines)(void *task_context, int slot, int stream, const char *bytes, size_t size);
};

struct executor;

/* On the slots of all ranks: the first rank opens it, while the others serve until it is closed. */
struct executor *executor_open(const struct executor_options *, struct error *e);
int executor_serve(const struct executor_options *, struct error *e);

/* On this process's own slots.  Ranks that share a host share out its GPUs only after hosts_survey(). */
struct executor *executor_open_local(const struct executor_options *, struct error *e);

/* With nothing pending: let this process's workers see their input end.  Fails if they had lines left over. */
int executor_dismiss_workers(struct executor *, struct error *e);

/* End what still runs: TERM, and KILL after 0.35 s. */
void executor_close(struct executor *);

int executor_slots(const struct executor *);

/* Tasks submitted and not yet returned by executor_wait(). */
int executor_pending(const struct executor *);

/* How many more keep it busy: the free slots, or more for workers that answer within microseconds. */
int executor_room(const struct executor *);

/* The task is copied, and waits its turn if there is no room.  A task that cannot start gets status 126 or 127. */
int executor_submit(struct executor *, const struct task *, struct error *e);

/* Returns 1 with a result, -1, or 0: after timeout_s, at a signal, and at least every 0.2 s, to look for stop requests.
 */
int executor_wait(struct executor *, double timeout_s, struct task_result *, struct error *e);

/* Make executor_wait() also return when this descriptor can be read; -1 is none. */
void executor_watch(struct executor *, int fd);
