/* The wall's mechanics.  Only cells that are awake move; each rank moves those of one slab along x. */
#pragma once
#include "lattice/mirror.h"
#include "lattice/slabs.h"
#include "wall/survey.h"

struct mechanics {
	const struct artery *artery;
	struct patch patch;
	struct slabs slabs;
	struct mirror mirror;

	/* Kept between rounds, for their memory. */
	ARRAY(struct ball) spare;
	ARRAY(struct finding) findings;
	ARRAY(uint8_t) woken;
	struct movers *batches;
	size_t batch_capacity;
};

void mechanics_open(struct mechanics *, const struct artery *, bool gpu);
void mechanics_close(struct mechanics *);

/* Collective: bond the new cells, break overstretched bonds, relax, and decide who is awake for the next round. */
int mechanics_round(struct mechanics *, struct cells *, struct error *e);
