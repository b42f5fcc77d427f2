#include "par/ranks_mpi.h"
#include "base/alloc.h"
#include "base/leave.h"
#include "base/progress.h"
#include "io/input.h"
#include "par/launcher.h"
#include "par/nap.h"
#include "par/threads.h"
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PIECE_BYTES = 1 << 30 }; /* MPI counts are ints */

/* How long a failed rank waits for the others to end too, before it ends them. */
static const double grace_s = 2;

static int self, count = 1, self_on_host;
static MPI_Comm leaving; /* apart, because the others may be inside any collective */

int rank_self(void)
{
	return self;
}

int rank_count(void)
{
	return count;
}

int rank_on_host(void)
{
	return self_on_host;
}

static bool done_within(MPI_Request *request, double limit_s)
{
	struct nap nap = { 0 };
	int done;

	while (MPI_Test(request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done) {
		nap_between_polls(&nap);
		if (limit_s && clock_s() - nap.since_s > limit_s)
			return false;
	}
	return true;
}

void ranks_wait(MPI_Request *requests, int request_count)
{
	for (int i = 0; i < request_count; i++)
		done_within(&requests[i], 0);
}

static int leave_together(int status, const char *message)
{
	int worst[] = { status, message ? count - self : 0 }, is_main_thread;
	MPI_Request request;

	MPI_Is_thread_main(&is_main_thread);
	if (is_main_thread)
		MPI_Iallreduce(MPI_IN_PLACE, worst, 2, MPI_INT, MPI_MAX, leaving, &request);
	/* Later ranks wait longer, so that of many with one complaint only the first is heard. */
	if (!is_main_thread || !done_within(&request, message ? grace_s * (1 + (double)self / count) : 0)) {
		leave_print(message);
		nap_s(0.05); /* for the launcher to pass it on */
		MPI_Abort(MPI_COMM_WORLD, status);
	}
	if (worst[1] == count - self)
		leave_print(message);
	MPI_Finalize();
	return worst[0];
}

/* Ranks that the launcher has bound to CPUs of their own do not compete. */
static void share_host(void)
{
	MPI_Comm host;
	MPI_Request request;
	cpu_set_t mine, common;
	int size, competing = 0;

	MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, self, MPI_INFO_NULL, &host);
	MPI_Comm_rank(host, &self_on_host);
	MPI_Comm_size(host, &size);
	cpu_set_t *all = NEW(cpu_set_t, size);

	if (sched_getaffinity(0, sizeof mine, &mine))
		memset(&mine, 0xff, sizeof mine);
	MPI_Iallgather(&mine, sizeof mine, MPI_BYTE, all, sizeof mine, MPI_BYTE, host, &request);
	ranks_wait(&request, 1);
	for (int i = 0; i < size; i++) {
		CPU_AND(&common, &mine, &all[i]);
		competing += CPU_COUNT(&common) > 0;
	}
	threads_share_cpus(competing);
	free(all);
	MPI_Comm_free(&host);
}

void ranks_start(int *argc, char ***argv)
{
	struct sigaction hangup;
	MPI_Request request;
	int provided;

	/* UCX takes SIGHUP for its own debugging as soon as it is loaded. */
	if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler != SIG_IGN)
		signal(SIGHUP, SIG_DFL);
	if (launcher_present()) {
		MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &provided);
		MPI_Comm_rank(MPI_COMM_WORLD, &self);
		MPI_Comm_size(MPI_COMM_WORLD, &count);
		MPI_Comm_idup(MPI_COMM_WORLD, &leaving, &request);
		ranks_wait(&request, 1);
		leave_hooks.silent = self > 0;
		leave_hooks.agree = leave_together;
		input_refuse_stdin();
	}
	if (count > 1)
		share_host();
	else
		launcher_refuse_copies("use the mpiexec of the MPI that this was built with, or srun --mpi=pmi2");
}

static int piece(size_t left)
{
	return left < PIECE_BYTES ? (int)left : PIECE_BYTES;
}

static void reduce(char *values, size_t value_count, MPI_Datatype type, enum ranks_op op)
{
	const size_t value_bytes = 8;
	MPI_Request request;

	for (size_t done = 0; count > 1 && done < value_count; done += PIECE_BYTES) {
		MPI_Iallreduce(MPI_IN_PLACE, values + value_bytes * done, piece(value_count - done), type,
			       op == RANKS_SUM   ? MPI_SUM
			       : op == RANKS_MIN ? MPI_MIN
						 : MPI_MAX,
			       MPI_COMM_WORLD, &request);
		ranks_wait(&request, 1);
	}
}

void ranks_reduce_integers(int64_t *values, size_t value_count, enum ranks_op op)
{
	reduce((char *)values, value_count, MPI_INT64_T, op);
}

void ranks_reduce_reals(double *values, size_t value_count, enum ranks_op op)
{
	reduce((char *)values, value_count, MPI_DOUBLE, op);
}

void ranks_broadcast(void *bytes, size_t size, int from)
{
	MPI_Request request;

	for (size_t done = 0; count > 1 && done < size; done += PIECE_BYTES) {
		MPI_Ibcast((char *)bytes + done, piece(size - done), MPI_BYTE, from, MPI_COMM_WORLD, &request);
		ranks_wait(&request, 1);
	}
}

void ranks_allgather(const void *mine, size_t size, void *all)
{
	MPI_Request request;

	memmove((char *)all + self * size, mine, size);
	if (count == 1 || size > PIECE_BYTES) {
		for (int from = 0; from < count; from++)
			ranks_broadcast((char *)all + from * size, size, from);
		return;
	}
	MPI_Iallgather(MPI_IN_PLACE, 0, MPI_BYTE, all, (int)size, MPI_BYTE, MPI_COMM_WORLD, &request);
	ranks_wait(&request, 1);
}

static void send_pieces(const char *bytes, size_t size, int to)
{
	MPI_Request request;

	for (size_t done = 0; done < size; done += PIECE_BYTES) {
		MPI_Isend(bytes + done, piece(size - done), MPI_BYTE, to, RANKS_MESSAGE_TAG, MPI_COMM_WORLD, &request);
		ranks_wait(&request, 1);
	}
}

static void receive_pieces(char *bytes, size_t size, int from)
{
	MPI_Request request;

	for (size_t done = 0; done < size; done += PIECE_BYTES) {
		MPI_Irecv(bytes + done, piece(size - done), MPI_BYTE, from, RANKS_MESSAGE_TAG, MPI_COMM_WORLD,
			  &request);
		ranks_wait(&request, 1);
	}
}

void ranks_send(const void *bytes, size_t size, int to)
{
	send_pieces((const char *)&size, sizeof size, to);
	send_pieces(bytes, size, to);
}

void ranks_receive(struct buffer *buffer, int from)
{
	size_t size;

	receive_pieces((char *)&size, sizeof size, from);
	receive_pieces(buffer_room(buffer, size), size, from);
	buffer->size += size;
	buffer->data[buffer->size] = 0;
}
