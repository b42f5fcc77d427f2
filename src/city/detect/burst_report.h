/* Bursts as a table, as GeoJSON and as a map. */
#pragma once
#include "detect/burst.h"
#include <stdio.h>

void bursts_write_table(FILE *, const struct geogrid *, const burst_list *);

/* Only for posts on the globe. */
void bursts_write_geojson(FILE *, const struct geogrid *, const burst_list *);
void bursts_write_svg(FILE *, const struct geogrid *, const burst_list *);
