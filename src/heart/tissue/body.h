/* The tissue as a whole, the same on every rank: its shape, its cells and how each label conducts. */
#pragma once
#include "cell/reals.h"
#include "tissue/geometry.h"
#include "tissue/settings.h"

struct material {
	double diffusion_mm2_per_ms[3]; /* along x, y and z; with fibres: along them, across them, through the wall */
	uint32_t set;                   /* of cell parameters */
	bool present;
};

struct body {
	struct geometry geometry;
	struct material *materials; /* for each label */

	struct cell *cell;
	struct cell_bank *bank;
	uint32_t set_count;
	double *initial;          /* the model's states, for each set */
	const char *tissue_state; /* a file that overrides them, or NULL */
	uint64_t state_fingerprint;
};

int body_open(struct body *, const struct settings *, struct error *e);
void body_close(struct body *);

/* V and the states are floats or doubles, as the cell kernel has them. */
static inline size_t body_real_bytes(const struct body *b)
{
	return (size_t)b->cell->kernel->real_bytes;
}
