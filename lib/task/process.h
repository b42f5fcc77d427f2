/* What /proc tells of processes. */
#pragma once
#include <stdbool.h>
#include <sys/types.h>

struct process {
	pid_t pid, parent, group;
};

bool process_describe(pid_t, struct process *);

/* Follow /proc/PID/name. */
bool process_read_link(pid_t, const char *name, char *target, size_t size);

/* All of this user's.  Free the array. */
struct process *process_list(size_t *count);

/* Whether its threads all sleep until a pipe has data or a child ends. */
bool process_awaits_input(pid_t);
