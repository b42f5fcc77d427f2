/* What the environment tells of how this process was started. */
#pragma once
#include <stdbool.h>

bool launcher_present(void);

/* Stop if the launcher started several tasks, since with no MPI between them each would do all the work. */
void launcher_refuse_copies(const char *remedy);

/* Whether "NAME=value" is one of the variables by which a child would take itself for a task of our launcher. */
bool launcher_owns(const char *variable);
