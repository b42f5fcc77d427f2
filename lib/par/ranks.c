/* What follows from the basic operations, with or without MPI. */
#include "par/ranks.h"

bool ranks_any(bool mine)
{
	int64_t any = mine;

	ranks_reduce_integers(&any, 1, RANKS_MAX);
	return any;
}

void ranks_barrier(void)
{
	ranks_any(false);
}

int ranks_agree(int status, struct error *e)
{
	int64_t first_failed = status ? rank_self() : rank_count();

	ranks_reduce_integers(&first_failed, 1, RANKS_MIN);
	if (first_failed == rank_count())
		return 0;
	ranks_broadcast(e, sizeof *e, (int)first_failed);
	return -1;
}

void ranks_gather(const void *mine, size_t size, struct buffer *all)
{
	if (rank_self()) {
		ranks_send(mine, size, 0);
		return;
	}
	buffer_append(all, mine, size);
	for (int from = 1; from < rank_count(); from++)
		ranks_receive(all, from);
}
