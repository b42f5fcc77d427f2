/*
 * The part of the wall that one round of mechanics needs: the cells that are awake and those near them, copied in the
 * order of cubic bins, with x slowest.  So neighbours are close in memory, and a slab along x is one range.
 */
#pragma once
#include "wall/cells.h"

struct patch {
	float origin[3], bin_mm;
	int64_t size[3];
	uint32_t *starts; /* of each bin, and then the end */
	uint8_t *heat;    /* of each bin: scratch */

	ARRAY(struct ball) balls;
	ARRAY(uint32_t) cells;   /* what each ball is */
	ARRAY(uint32_t) movers;  /* the balls that are awake */
	ARRAY(uint32_t) ball_of; /* for each cell of the wall that is in the patch; its bin while that is gathered */
};

/* The bins cover all that the artery can fill, and are as wide as the longest bond. */
void patch_open(struct patch *, const struct artery *);
void patch_close(struct patch *);
void patch_gather(struct patch *, const struct cells *);

/* Where layer x of the bins starts among the balls. */
static inline size_t patch_layer(const struct patch *p, int64_t x)
{
	return p->starts[(x < 0 ? 0 : x > p->size[0] ? p->size[0] : x) * p->size[1] * p->size[2]];
}

enum { MOST_NEAR = 192 };

/* The balls whose centres are within reach_mm of this one's, itself included; reach_mm is one bin at most. */
int patch_near(const struct patch *, struct ball, float reach_mm, uint32_t found[MOST_NEAR]);
