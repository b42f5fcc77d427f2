#include "par/halo.h"

#include <stdlib.h>
#include <string.h>

void halo_add_peer(struct halo *h, int rank)
{
	PUSH(&h->peers, (struct halo_peer){ .rank = rank });
}

void halo_add_send(struct halo *h, uint64_t local, uint64_t count)
{
	pieces_add(&h->sends, h->send_count, local, count);
	h->send_count += count;
	h->peers.items[h->peers.count - 1].send_count += count;
}

void halo_add_receive(struct halo *h, uint64_t local, uint64_t count)
{
	pieces_add(&h->receives, h->receive_count, local, count);
	h->receive_count += count;
	h->peers.items[h->peers.count - 1].receive_count += count;
}

void halo_free(struct halo *h)
{
	free(h->peers.items);
	free(h->sends.items);
	free(h->receives.items);
	free(h->requests);
	buffer_free(&h->outgoing);
	buffer_free(&h->incoming);
	*h = (struct halo){ 0 };
}

void *halo_outgoing(struct halo *h, size_t item_bytes)
{
	return buffer_room(&h->outgoing, h->send_count * item_bytes);
}

void halo_start(struct halo *h, const void *array, size_t item_bytes)
{
	char *outgoing = halo_outgoing(h, item_bytes);

	for (size_t i = 0; i < h->sends.count; i++) {
		const struct piece *p = &h->sends.items[i];

		memcpy(outgoing + p->global * item_bytes, (const char *)array + p->local * item_bytes,
		       p->count * item_bytes);
	}
	halo_post(h, item_bytes);
}

void halo_finish(struct halo *h, void *array, size_t item_bytes)
{
	const char *incoming = halo_wait(h);

	for (size_t i = 0; i < h->receives.count; i++) {
		const struct piece *p = &h->receives.items[i];

		memcpy((char *)array + p->local * item_bytes, incoming + p->global * item_bytes, p->count * item_bytes);
	}
}
