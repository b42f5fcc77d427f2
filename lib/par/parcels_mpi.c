#include "base/progress.h"
#include "par/nap.h"
#include "par/parcels.h"
#include "par/ranks_mpi.h"

/* A count is an int, so a parcel goes in pieces; the first that is not full is the last. */
enum { PARCEL_TAG = RANKS_MESSAGE_TAG + 2, PIECE_BYTES = 1 << 30, EAGER_POLLS = 100 };

/*
 * Simulations swap every few microseconds.  Yielding is then the fastest way to share a core with another rank, but
 * loses a whole time slice to any other program; after that has happened, short naps are used for a while.
 */
static void give_way(struct nap *nap)
{
	const double slow_yield_s = 1e-3, wary_s = 0.1, short_nap_s = 1e-5;
	static double wary_until_s;
	double before_s = clock_s();

	if (nap->since_s == 0)
		nap->since_s = before_s;
	bool is_long = before_s - nap->since_s > slow_yield_s;

	if (before_s < wary_until_s && !is_long) {
		nap_s(short_nap_s);
		return;
	}
	nap_between_polls(nap);
	if (!is_long && clock_s() - before_s > slow_yield_s)
		wary_until_s = before_s + wary_s;
}

static int receive_piece(struct buffer *parcel, int from)
{
	struct nap nap = { 0 };
	MPI_Message message;
	MPI_Request request;
	MPI_Status status;
	int has_come = 0, size;

	for (int polls = 0; MPI_Improbe(from, PARCEL_TAG, MPI_COMM_WORLD, &has_come, &message, &status), !has_come;
	     polls++)
		if (polls >= EAGER_POLLS)
			give_way(&nap);
	MPI_Get_count(&status, MPI_BYTE, &size);
	MPI_Imrecv(buffer_room(parcel, size), size, MPI_BYTE, &message, &request);
	ranks_wait(&request, 1);
	parcel->size += size;
	return size;
}

void parcels_swap(struct parcels *p)
{
	int pieces = 0;

	for (size_t i = 0; i < p->peers.count; i++)
		pieces += (int)(p->to[p->peers.items[i]].size / PIECE_BYTES) + 1;
	MPI_Request *request = p->requests = alloc_resize(p->requests, pieces, sizeof(MPI_Request));

	for (size_t i = 0; i < p->peers.count; i++) {
		struct buffer *parcel = &p->to[p->peers.items[i]];

		buffer_room(parcel, 0);
		for (size_t at = 0; at <= parcel->size; at += PIECE_BYTES)
			MPI_Isend(parcel->data + at,
				  parcel->size - at < PIECE_BYTES ? (int)(parcel->size - at) : PIECE_BYTES, MPI_BYTE,
				  p->peers.items[i], PARCEL_TAG, MPI_COMM_WORLD, request++);
		parcel->size = 0;
	}
	for (size_t i = 0; i < p->peers.count; i++) {
		p->from[p->peers.items[i]].size = 0;
		while (receive_piece(&p->from[p->peers.items[i]], p->peers.items[i]) == PIECE_BYTES)
			;
	}
	ranks_wait(p->requests, pieces);
}
