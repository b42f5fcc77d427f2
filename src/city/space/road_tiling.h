/* The network cut into blocks: cells of the convolutional quadtree. */
#pragma once
#include "roads/network.h"
#include "sched/blocks.h"

/* A link belongs to the block of its end.  One that takes no time is never cut.  Close numbers are close in space. */
struct tiling {
	uint32_t count;
	uint32_t *block_of_node, *block_of_link;
};

/* About that many blocks of similar volume, which is given by link. */
struct tiling tiling_cut(const struct network *, const double *volume, size_t blocks);
void tiling_free(struct tiling *);

/* A block's work is the volume of its links, and an edge's traffic that of the links which cross it. */
struct blocks tiling_graph(const struct tiling *, const struct network *, const double *volume);
