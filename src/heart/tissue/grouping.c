#include "tissue/grouping.h"

#include <stdlib.h>
#include <string.h>

static void list_moves(struct grouping *g, const uint16_t *cell_of, const uint16_t *node_of, int count)
{
	bool starts_move[TILE_NODES];

	for (int node = 0, length = 0; node < count; node++, length++) {
		starts_move[node] = node == 0 || length == STENCIL_OVERSHOOT || cell_of[node] != cell_of[node - 1] + 1;
		if (starts_move[node]) {
			PUSH(&g->to_nodes, (struct move){ cell_of[node], (uint16_t)node });
			length = 0;
		}
	}
	for (int cell = 0; cell < count; cell++)
		if (starts_move[node_of[cell]])
			PUSH(&g->to_cells, (struct move){ node_of[cell], (uint16_t)cell });
}

static void sort_tile(struct grouping *g, uint32_t *sets, uint16_t *cell_of, int count)
{
	uint16_t node_of[TILE_NODES] = { 0 };
	uint32_t sorted[TILE_NODES];

	for (uint32_t set = 0, next, cell = 0; cell < (uint32_t)count; set = next) {
		next = UINT32_MAX;
		for (int node = 0; node < count; node++)
			if (sets[node] == set) {
				sorted[cell] = set;
				node_of[cell] = (uint16_t)node;
				cell_of[node] = (uint16_t)cell++;
			} else if (sets[node] > set && sets[node] < next) {
				next = sets[node];
			}
	}
	memcpy(sets, sorted, count * sizeof *sets);
	list_moves(g, cell_of, node_of, count);
}

void grouping_open(struct grouping *g, const struct tiling *t, uint32_t *sets, int64_t nodes)
{
	*g = (struct grouping){ .tile_length = t->length };
	g->first_move = NEW(size_t, t->count + 1);
	g->cell_in_tile = NEW(uint16_t, nodes + 1);
	for (size_t i = 0; i < t->count; i++) {
		int64_t first = t->tiles[i].first;

		sort_tile(g, sets + first, g->cell_in_tile + first,
			  (int)(i + 1 < t->count ? t->length : nodes - first));
		g->first_move[i + 1] = g->to_nodes.count;
	}
}

void grouping_close(struct grouping *g)
{
	free(g->to_cells.items);
	free(g->to_nodes.items);
	free(g->first_move);
	free(g->cell_in_tile);
}
