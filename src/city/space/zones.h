/* Districts: every link lies in one. */
#pragma once
#include "space/nearest.h"
#include "space/road_tiling.h"

struct zones {
	struct map names;
	ARRAY(struct point) centres;
	uint32_t *zone_of_link;
	const struct network *centroids; /* set when the table was of this network's nodes */
};

/* From a table of points, each of which names its zone.  A link lies in the zone of the point nearest to its middle. */
int zones_load(struct zones *, const struct network *, const char *path, struct error *e);

/* The zone's number, or -1.  In GMNS, demand may also name a node, which then becomes a zone with no links. */
ptrdiff_t zones_find(struct zones *, const char *name);

/* The blocks as zones, numbered from 1. */
struct zones zones_of_tiling(const struct tiling *, const struct network *);
void zones_free(struct zones *);
