#include "par/parcels.h"
#include "par/ranks.h"
#include <stdlib.h>

struct parcels parcels_create(void)
{
	return (struct parcels){ .to = NEW(struct buffer, rank_count()), .from = NEW(struct buffer, rank_count()) };
}

void parcels_free(struct parcels *p)
{
	for (int rank = 0; rank < rank_count(); rank++) {
		buffer_free(&p->to[rank]);
		buffer_free(&p->from[rank]);
	}
	free(p->to);
	free(p->from);
	free(p->peers.items);
	free(p->requests);
}

void parcels_add_peer(struct parcels *p, int rank)
{
	for (size_t i = 0; i < p->peers.count; i++)
		if (p->peers.items[i] == rank)
			return;
	if (rank != rank_self())
		PUSH(&p->peers, rank);
}
