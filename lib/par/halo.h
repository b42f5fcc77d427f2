/*
 * Halos: the items at the edge of a rank's part of an array, copied to the neighbours that read them.
 * Start an exchange, work on what needs no halo, then finish it.  Neighbours must exchange in the same order.
 */
#pragma once
#include "base/buffer.h"
#include "par/pieces.h"

struct halo_peer {
	int rank;
	uint64_t send_count, receive_count;
};

/* Starts zeroed.  In the two lists, a piece's "global" is its place in the buffer, where peers follow one another. */
struct halo {
	ARRAY(struct halo_peer) peers;
	piece_list sends, receives;
	uint64_t send_count, receive_count;
	struct buffer outgoing, incoming;
	void *requests;
};

/* Name another rank, then the items for it and from it, in the order in which it names the matching ones. */
void halo_add_peer(struct halo *, int rank);
void halo_add_send(struct halo *, uint64_t local, uint64_t count);
void halo_add_receive(struct halo *, uint64_t local, uint64_t count);
void halo_free(struct halo *);

void halo_start(struct halo *, const void *array, size_t item_bytes);
void halo_finish(struct halo *, void *array, size_t item_bytes);

/* For an array on a GPU, which packs and unpacks by itself: fill halo_outgoing(), post, wait, and read the result. */
void *halo_outgoing(struct halo *, size_t item_bytes);
void halo_post(struct halo *, size_t item_bytes);
const void *halo_wait(struct halo *);
