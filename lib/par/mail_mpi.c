#include "base/alloc.h"
#include "base/progress.h"
#include "par/mail.h"
#include "par/nap.h"
#include "par/ranks_mpi.h"
#include <math.h>
#include <stdlib.h>

#define SHORTEST_PAUSE_S 2e-4
#define LONGEST_PAUSE_S 2e-3

/* A count is an int, so a long message goes in pieces; the first one that is not full is the last. */
enum { MAIL_TAG = RANKS_MESSAGE_TAG + 1, PIECE_SIZE = 1 << 28 };

struct piece {
	MPI_Request request;
	void *bytes;
	size_t size;
};

static ARRAY(struct piece) on_their_way;
static size_t backlog_bytes;
static double last_message_s;

void mail_send(int to, const struct buffer *message)
{
	for (size_t at = 0; at <= message->size; at += PIECE_SIZE) {
		size_t size = message->size - at < PIECE_SIZE ? message->size - at : PIECE_SIZE;
		struct piece piece = { .bytes = size ? alloc_copy(message->data + at, size, 1) : NULL, .size = size };

		/* Synchronous, so that a slow receiver shows here as backlog, and does not fill its own memory. */
		MPI_Issend(piece.bytes, (int)size, MPI_BYTE, to, MAIL_TAG, MPI_COMM_WORLD, &piece.request);
		PUSH(&on_their_way, piece);
		backlog_bytes += size;
	}
	last_message_s = clock_s();
}

static void forget_delivered(void)
{
	size_t kept = 0;

	for (size_t i = 0; i < on_their_way.count; i++) {
		struct piece piece = on_their_way.items[i];
		int delivered;

		MPI_Test(&piece.request, &delivered, MPI_STATUS_IGNORE);
		if (delivered) {
			backlog_bytes -= piece.size;
			free(piece.bytes);
		} else {
			on_their_way.items[kept++] = piece;
		}
	}
	on_their_way.count = kept;
}

static int receive_piece(struct buffer *message, const MPI_Status *probed)
{
	MPI_Request request;
	int size;

	MPI_Get_count(probed, MPI_BYTE, &size);
	MPI_Irecv(buffer_room(message, size), size, MPI_BYTE, probed->MPI_SOURCE, MAIL_TAG, MPI_COMM_WORLD, &request);
	ranks_wait(&request, 1);
	message->size += size;
	return size;
}

bool mail_receive(struct buffer *message, int *from)
{
	MPI_Status status;
	int found = 0;

	if (rank_count() == 1)
		return false;
	/* The first probe may only bring a message in, for the second to find. */
	for (int probe = 0; probe < 2 && !found; probe++)
		MPI_Iprobe(MPI_ANY_SOURCE, MAIL_TAG, MPI_COMM_WORLD, &found, &status);
	if (!found) {
		forget_delivered();
		return false;
	}
	*from = status.MPI_SOURCE;
	buffer_clear(message);
	while (receive_piece(message, &status) == PIECE_SIZE)
		MPI_Probe(*from, MAIL_TAG, MPI_COMM_WORLD, &status);
	last_message_s = clock_s();
	return true;
}

size_t mail_backlog_bytes(void)
{
	return backlog_bytes;
}

double mail_pause_s(void)
{
	if (rank_count() == 1)
		return INFINITY;
	return fmax(SHORTEST_PAUSE_S, fmin(LONGEST_PAUSE_S, (clock_s() - last_message_s) / 2));
}

/* Hoefler, Siebert and Lumsdaine 2010: when every rank's own messages have been taken, none is left. */
void mail_close(void)
{
	MPI_Request barrier = MPI_REQUEST_NULL;
	struct buffer dropped = { 0 };
	struct nap nap = { 0 };
	int from;

	for (int passed = rank_count() == 1; !passed; nap_between_polls(&nap)) {
		while (mail_receive(&dropped, &from))
			continue;
		if (barrier != MPI_REQUEST_NULL)
			MPI_Test(&barrier, &passed, MPI_STATUS_IGNORE);
		else if (!on_their_way.count)
			MPI_Ibarrier(MPI_COMM_WORLD, &barrier);
	}
	buffer_free(&dropped);
}
