/* What a cell that is about to move finds around it: its neighbours for the kernel, and its state for the rules. */
#pragma once
#include "wall/patch.h"

struct finding {
	uint16_t broken; /* a bit for each of its bonds */
	uint8_t flags;   /* CELL_CROWDED, CELL_EXPOSED and, after the move, CELL_RESTLESS */
};

struct survey {
	const struct artery *artery;
	const struct cells *cells;
	const struct patch *patch;
	struct finding *findings; /* for each mover */
	uint8_t *woken;           /* for each ball */
};

/* Fill a batch with the movers from first on. */
void survey_batch(const struct survey *, size_t first, int count, struct movers *);

/* Bond a new cell to its nearest neighbours. */
void survey_bond(struct cells *, const struct patch *, uint32_t cell);
