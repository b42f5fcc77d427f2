/* The workers as the user lists them, and the channels between them. */
#pragma once
#include "base/map.h"
#include "sched/cluster.h"

#define MAX_WORKERS 100000000

struct roster {
	struct workers workers;
	struct map names;
	const uint32_t *name; /* by rank: its number in names; NULL if there are none */
};

/* A table of speed and, optionally, capacity, count and name. */
int roster_read(struct roster *, const char *path, struct error *e);

/* "" if it has none. */
const char *roster_name(const struct roster *, size_t rank);

/* `throughput` is one number for all pairs, or the path of a table: from, to, throughput. */
int roster_connect(const struct roster *, const char *throughput, struct cluster *, struct error *e);
