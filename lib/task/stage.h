/* Starting one command of a pipeline. */
#pragma once
#include "base/child.h"
#include "task/script.h"
#include "task/shell.h"

/* In both, the child gives the environment, directory, streams and group.  They return the pid, or -1. */
pid_t stage_start_shell(const struct shell *, const char *command, struct child, struct error *e);

/* Whatever goes wrong is left to the shell to try and to report, so that messages and statuses are its own. */
pid_t stage_start(const struct shell *, const struct script *, const struct stage *, struct child, struct error *e);

/* Append what echo prints; true and false print nothing.  Returns the exit status. */
int stage_run_builtin(const struct script *, const struct stage *, struct buffer *printed);
