/*
 * A rank's nodes cut into tiles, and the order in which the CPU visits them.
 *
 * One sweep over a large mesh is bound by memory.  So each thread takes the tiles of its own territory through several
 * sweeps at once, in a wavefront that fits the cache: a tile may be one sweep ahead of those it reads.  Tiles near
 * another thread's territory, or near the halo, fall behind, and all threads then catch them up sweep by sweep.
 */
#pragma once
#include "tissue/coupling.h"
#include "tissue/pass.h"

enum { DEPTH_MAX = 12 };

struct visit {
	uint32_t tile, sweep;
};

struct tiling {
	struct tile *tiles; /* in the order of their nodes */
	size_t count;
	int64_t length; /* of all but the last */

	/* The tiles that read no halo, from those that fall furthest behind; then the outer ones. */
	uint32_t *order;
	size_t inner_count;

	int depth;                /* sweeps at once */
	size_t behind[DEPTH_MAX]; /* how many of order[] have yet to make each sweep, after the wavefronts */
	int territories;
	ARRAY(struct visit) visits; /* the wavefronts, one territory after another */
	size_t *first_visit;
};

/* A GPU takes whole tiles, one sweep at a time. */
void tiling_open(struct tiling *, const struct domain *, const struct coupling *, int threads, bool for_gpu);
void tiling_close(struct tiling *);
