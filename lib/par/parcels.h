/* Moving items between ranks: each packs what it has for each peer, and one call swaps all parcels, of any size. */
#pragma once
#include "base/alloc.h"
#include "base/buffer.h"

struct parcels {
	ARRAY(int) peers;         /* each of them must list this rank too */
	struct buffer *to, *from; /* by rank */
	void *requests;
};

struct parcels parcels_create(void);
void parcels_free(struct parcels *);

/* Does nothing for this rank itself, or for one that is listed.  Setting peers.count to 0 empties the list. */
void parcels_add_peer(struct parcels *, int rank);

/* For each peer: send and empty to[peer], and replace from[peer].  It waits for the peers alone. */
void parcels_swap(struct parcels *);
