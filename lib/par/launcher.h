/* What the environment tells of how this process was started. */
#pragma once
#include <stdbool.h>

bool launcher_present(void);

/* Stop if the launcher started several tasks, since with no MPI between them each would do all the work. */
void launcher_refuse_copies(const char *remedy);
