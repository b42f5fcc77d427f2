/* Starting a child process, cheaply and also from an MPI rank: it gets descriptors 0 to 2 and no others. */
#pragma once
#include "base/buffer.h"
#include <stdbool.h>
#include <sys/types.h>

/*
 * Run a program, found by PATH, to its end, with an empty stdin.  What it prints, on either stream, is appended to
 * output.  Returns its exit status (128 + N after signal N), or -1 if it could not be started.
 */
int child_run(const char *const *argv, struct buffer *output, struct error *e);

struct child {
	const char *path; /* of the program: see child_find() */
	const char *const *argv, *const *environment;
	const char *directory; /* or NULL */
	int streams[3];        /* what becomes its stdin, stdout and stderr */

	/* The process group that it joins, or NULL for ours.  If that holds 0, it leads a new one and notes it there.
	 */
	pid_t *group;

	/* The last step before the program, or NULL.  It shares our memory: system calls only.  -1 fails the start. */
	int (*prepare)(const void *context);
	const void *context;
};

/* Returns once the program runs: its pid, or -1. */
pid_t child_start(const struct child *, struct error *e);

/* Wait for its end, and return the status as waitpid() gives it. */
int child_wait(pid_t);

/* As a shell reports that status. */
int child_shell_status(int wait_status);

/* Put the path of the program that a shell would run by that name into path. */
bool child_find(const char *name, struct buffer *path);

/* Our environment, less what would make an MPI program take itself for one of our ranks.  Free the array only. */
const char **child_environment(void);
