#include "par/launcher.h"
#include "base/cli.h"
#include <stdlib.h>

bool launcher_present(void)
{
	return getenv("PMI_FD") || getenv("PMI_PORT") || getenv("PMI_RANK") || getenv("PMIX_RANK") ||
	       getenv("OMPI_COMM_WORLD_SIZE");
}

void launcher_refuse_copies(const char *remedy)
{
	/* The nearest launcher comes first: mpiexec may itself run inside a Slurm step. */
	static const char *const task_counts[] = { "PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS" };

	for (size_t i = 0; i < COUNT_OF(task_counts); i++) {
		const char *count = getenv(task_counts[i]);

		if (count && atoi(count) > 1)
			cli_fail("started as %s tasks (%s) that MPI has not joined, so each would do all the work; %s",
				 count, task_counts[i], remedy);
		if (count)
			return;
	}
}
