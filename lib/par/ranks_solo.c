/* Without MPI there is one rank, which already holds every result. */
#include "par/launcher.h"
#include "par/ranks.h"
#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

void ranks_start(int *argc, char ***argv)
{
	launcher_refuse_copies("this build has no MPI: install libmpich-dev and build again");
}

int rank_self(void)
{
	return 0;
}

int rank_count(void)
{
	return 1;
}

int rank_on_host(void)
{
	return 0;
}

void ranks_reduce_integers(int64_t *values, size_t count, enum ranks_op op)
{
}

void ranks_reduce_reals(double *values, size_t count, enum ranks_op op)
{
}

void ranks_broadcast(void *bytes, size_t size, int from)
{
}

void ranks_allgather(const void *mine, size_t size, void *all)
{
	memmove(all, mine, size);
}

/* There is no other rank to name. */
void ranks_send(const void *bytes, size_t size, int to)
{
	abort();
}

void ranks_receive(struct buffer *buffer, int from)
{
	abort();
}
