/*
 * Where labels have unlike cells, the CPU keeps each tile's cells sorted by their parameter set, so that a vector
 * rarely holds two kinds.  V stays in the order of the nodes, and is shuffled on its way to the cells and back.
 */
#pragma once
#include "tissue/tiling.h"

/* Zeroed, cells are in the order of their nodes. */
struct grouping {
	ARRAY(struct move) to_cells, to_nodes;
	size_t *first_move;     /* of each tile, in both lists */
	uint16_t *cell_in_tile; /* of each node */
	int64_t tile_length;
};

/* sets has an entry for each of so many nodes, and is left with one for each cell. */
void grouping_open(struct grouping *, const struct tiling *, uint32_t *sets, int64_t nodes);
void grouping_close(struct grouping *);

static inline size_t grouping_cell(const struct grouping *g, int64_t node)
{
	return (size_t)(g->cell_in_tile ? node - node % g->tile_length + g->cell_in_tile[node] : node);
}
