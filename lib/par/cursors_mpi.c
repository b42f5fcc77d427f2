#include "base/alloc.h"
#include "par/cursors.h"
#include "par/ranks_mpi.h"
#include <stdlib.h>

struct cursors {
	MPI_Comm ranks; /* apart, for a barrier that each enters when it likes */
	MPI_Win window;
	MPI_Request claim, barrier;
	uint64_t amount, before;
	bool spent;
};

struct cursors *cursors_open(void)
{
	struct cursors *cursors = NEW(struct cursors, 1);
	MPI_Request copying;
	uint64_t *value;
	MPI_Info hints;

	MPI_Comm_idup(MPI_COMM_WORLD, &cursors->ranks, &copying);
	ranks_wait(&copying, 1);
	/* These let a network do the additions in hardware. */
	MPI_Info_create(&hints);
	MPI_Info_set(hints, "accumulate_ordering", "none");
	MPI_Info_set(hints, "accumulate_ops", "same_op");
	MPI_Win_allocate(2 * sizeof *value, sizeof *value, hints, cursors->ranks, &value, &cursors->window);
	MPI_Info_free(&hints);
	MPI_Win_lock_all(MPI_MODE_NOCHECK, cursors->window);
	*value = 0;
	MPI_Win_sync(cursors->window);
	ranks_barrier();
	cursors->claim = cursors->barrier = MPI_REQUEST_NULL;
	return cursors;
}

void cursors_close(struct cursors *cursors)
{
	ranks_wait(&cursors->claim, 1);
	cursors_all_spent(cursors);
	ranks_wait(&cursors->barrier, 1);
	/* The calls after this one spin, so all ranks are to reach them together. */
	ranks_barrier();
	MPI_Win_unlock_all(cursors->window);
	MPI_Win_free(&cursors->window);
	MPI_Comm_free(&cursors->ranks);
	free(cursors);
}

void cursors_claim(struct cursors *cursors, int rank, uint64_t amount)
{
	cursors->amount = amount;
	MPI_Rget_accumulate(&cursors->amount, 1, MPI_UINT64_T, &cursors->before, 1, MPI_UINT64_T, rank, 0, 1,
			    MPI_UINT64_T, MPI_SUM, cursors->window, &cursors->claim);
}

bool cursors_answer(struct cursors *cursors, uint64_t *before)
{
	int answered;

	MPI_Test(&cursors->claim, &answered, MPI_STATUS_IGNORE);
	if (answered)
		*before = cursors->before;
	return answered;
}

bool cursors_all_spent(struct cursors *cursors)
{
	int passed;

	if (!cursors->spent)
		MPI_Ibarrier(cursors->ranks, &cursors->barrier);
	cursors->spent = true;
	MPI_Test(&cursors->barrier, &passed, MPI_STATUS_IGNORE);
	return passed;
}
