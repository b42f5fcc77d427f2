/* One command at a time in one slot: its processes, and the pipes to and from them.  Nothing here waits. */
#pragma once
#include "task/capture.h"
#include "task/kin.h"
#include "task/script.h"
#include "task/seats.h"
#include "task/shell.h"
#include <poll.h>

enum { JOB_WATCH_COUNT = 4 };

struct job {
	/* Set once. */
	const struct shell *shell;
	struct seat seat;
	struct lineage *lineage;
	bool captured[3]; /* for streams 1 and 2 */
	int empty_input;

	/* The caller adds to the input, and takes from the output. */
	struct buffer input;
	struct task_output lent_input; /* or it lends all of it at once */
	bool input_ends;               /* after what is there */
	struct capture output[3];

	bool running, killed;
	int status, signal;

	struct script script;
	const char *command, *directory;
	size_t next_stage, input_sent;
	pid_t pids[SCRIPT_MOST_STAGES];
	int pid_count, reaped, pidfd;
	int our_ends[3], their_ends[3]; /* or -1 */
	bool has_pipes, fed, by_shell;
	struct kin dying;
	double kill_at_s;
};

void job_init(struct job *);

/* The texts must last while it runs, which may be no time at all.  Unless it is fed, its stdin is empty. */
int job_start(struct job *, const char *command, const char *directory, bool fed, struct error *e);

/* Send what input the pipe has room for. */
void job_feed(struct job *);

/* Fill in what to poll for, and afterwards act on it. */
void job_watch(const struct job *, struct pollfd watch[JOB_WATCH_COUNT]);
int job_advance(struct job *, const struct pollfd watch[JOB_WATCH_COUNT], struct error *e);

/* Whether it has read all its input, has nothing more to print, and waits for more. */
bool job_starves(const struct job *);

/* TERM now, and KILL from job_advance() if that is not enough. */
void job_kill(struct job *);

/* The same for many, to the end. */
void jobs_kill(struct job *const *, int count);
void job_free(struct job *);
