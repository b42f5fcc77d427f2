/* All the processes of some tasks, also those that left for a process group or a session of their own. */
#pragma once
#include "base/alloc.h"
#include <stdbool.h>
#include <sys/types.h>

/* What a task's processes are known by.  Either may be 0. */
struct lineage {
	pid_t group;
	ino_t pipe; /* that their output goes to */
};

/* Starts zeroed. */
struct kin {
	ARRAY(pid_t) groups;
	ARRAY(ino_t) pipes;
};

void kin_add(struct kin *, struct lineage);
void kin_signal(struct kin *, int signal);

/* Whether any that were signalled are left. */
bool kin_alive(const struct kin *);

/* Whether none will do anything before it gets input. */
bool kin_await_input(struct kin *);

/* It can then be used again. */
void kin_free(struct kin *);
