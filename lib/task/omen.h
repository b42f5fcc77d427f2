/*
 * A batch system ends a job by signalling its processes one by one, so a task may die, or lose a child and carry on,
 * a moment before we are told.  Such a result must not be believed.
 */
#pragma once
#include "task/executor.h"

/* From now on note SIGCONT, which Slurm sends to all of them first. */
void omen_watch(void);

/* If the result may be of that kind, give our own signal time to come, and return true. */
bool omen_await(const struct task_result *);
