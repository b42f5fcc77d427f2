/* Which shards of one order a result covers. */
#pragma once
#include "grammar/bounds.h"

struct span {
	uint64_t first, last;
};

/* Starts zeroed; free its spans' items. */
struct coverage {
	struct bounds bounds;
	uint64_t mod;
	ARRAY(struct span) spans; /* rising, and apart */
	bool unknown;             /* some trees came from no known shard */
};

/* Fails if the shards are there already, or are of other bounds or another mod. */
int coverage_add(struct coverage *, const struct bounds *, struct span, uint64_t mod, struct error *e);

/* The same for the text that coverage_put() writes.  Gives the first shard. */
int coverage_add_text(struct coverage *, const struct bounds *, const char *text, uint64_t *first, struct error *e);

/* As "3/8" or "0-2+5/8"; all shards are "0/1". */
void coverage_put(const struct coverage *, struct buffer *);

/* Fails, naming the first one, if shards are missing. */
int coverage_check_whole(const struct coverage *, struct error *e);
bool coverage_is_whole(const struct coverage *);
