/* A single rank has no peers. */
#include "par/halo.h"

void halo_post(struct halo *h, size_t item_bytes)
{
	(void)h, (void)item_bytes;
}

const void *halo_wait(struct halo *h)
{
	return h->incoming.data;
}
