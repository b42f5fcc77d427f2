#include "par/halo.h"
#include "par/ranks_mpi.h"

enum { HALO_TAG = RANKS_MESSAGE_TAG + 1 };

void halo_post(struct halo *h, size_t item_bytes)
{
	char *outgoing = h->outgoing.data, *incoming = buffer_room(&h->incoming, h->receive_count * item_bytes);
	MPI_Datatype item;

	if (h->peers.count == 0)
		return;
	MPI_Request *request = h->requests = alloc_resize(h->requests, 2 * h->peers.count, sizeof(MPI_Request));
	MPI_Type_contiguous((int)item_bytes, MPI_BYTE, &item);
	MPI_Type_commit(&item);
	for (const struct halo_peer *p = h->peers.items; p < h->peers.items + h->peers.count; p++) {
		MPI_Irecv(incoming, (int)p->receive_count, item, p->rank, HALO_TAG, MPI_COMM_WORLD, request++);
		MPI_Isend(outgoing, (int)p->send_count, item, p->rank, HALO_TAG, MPI_COMM_WORLD, request++);
		incoming += p->receive_count * item_bytes;
		outgoing += p->send_count * item_bytes;
	}
	MPI_Type_free(&item);
}

const void *halo_wait(struct halo *h)
{
	if (h->peers.count > 0)
		ranks_wait(h->requests, 2 * (int)h->peers.count);
	return h->incoming.data;
}
