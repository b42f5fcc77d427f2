/* A thief at work among the ranks. */
#pragma once
#include "par/cursors.h"
#include "steal/thief.h"

struct stealer {
	struct thief thief;
	struct cursors *cursors;
	uint64_t claimed; /* while a claim is on its way */
	bool all_empty;
	double look_at_s; /* when next to see whether the shares are */
};

/* Both are collective. */
void stealer_start(struct stealer *, const struct shares *, const struct settings *, int slots);
void stealer_end(struct stealer *);

/* The next position for this rank, if there is one now.  Call it also with no room, so that it can claim ahead. */
bool stealer_next(struct stealer *, int room, uint64_t *position, bool *stolen);

/* Call often: once every share is empty, all ranks learn of it without each asking all the others. */
void stealer_tend(struct stealer *, double now_s);
bool stealer_exhausted(const struct stealer *);
