#include "lattice/mirror.h"

#include <stdlib.h>

#include "par/ranks.h"

void *mirror_scratch(struct mirror *m, size_t bytes)
{
	void *block = m->gpu ? device_alloc(bytes + 1, &m->failure) : alloc_aligned(bytes + 1, 1);

	m->failed |= !block;
	PUSH(&m->blocks, block);
	return block;
}

void *mirror_of(struct mirror *m, void *host, size_t bytes)
{
	void *block = m->gpu ? mirror_scratch(m, bytes) : host;

	if (block)
		mirror_copy(block, host, bytes);
	return block;
}

void mirror_copy(void *to, const void *from, size_t bytes)
{
	if (to != from && bytes > 0)
		device_copy(to, from, bytes);
}

int mirror_check(struct mirror *m, struct error *e)
{
	if (m->failed)
		*e = m->failure;
	return ranks_agree(m->failed ? -1 : m->gpu ? device_check(e) : 0, e);
}

void mirror_free(struct mirror *m)
{
	for (size_t i = 0; i < m->blocks.count; i++)
		(m->gpu ? device_free : free)(m->blocks.items[i]);
	free(m->blocks.items);
	*m = (struct mirror){ .gpu = m->gpu };
}
