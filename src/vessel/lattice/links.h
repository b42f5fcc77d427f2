/* A domain laid out for the kernels: this rank's slab of it along x, as lists of chunks, links and nodes. */
#pragma once
#include "lattice/slabs.h"
#include "par/halo.h"
#include "shape/domain.h"

struct links {
	const struct domain *domain;
	int64_t first_x, width; /* of the slab */
	struct populations f;   /* without the slots */
	ARRAY(struct chunk) chunks;
	ARRAY(struct chunk_walls) walls;
	ARRAY(struct fed_link) fed;
	ARRAY(struct held_node) held;

	/* The first node in the domain of every rank's chunks, and where each rank's begin. */
	ARRAY(int64_t) all_chunks;
	size_t *first_chunk;

	/*
	 * An odd step works on slots of the next slab.  lent are ours that neighbours work on, and borrowed the copies
	 * of theirs; halos[1] carries them before that step, and halos[0] carries them back.
	 */
	ARRAY(int64_t) lent, borrowed;
	struct halo halos[2];
};

void links_open(struct links *, const struct domain *, struct slabs *);
void links_close(struct links *);
