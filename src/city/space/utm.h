/* The Universal Transverse Mercator projection of WGS 84. */
#pragma once
#include "roads/network.h"

/* A zone is named by its EPSG code: 32601 to 32660 in the north, 32701 to 32760 in the south. */
int utm_zone_at(double lat_degrees, double lon_degrees);

/* From a name such as "EPSG:32631"; 0 for any other system, or for NULL. */
int utm_zone_named(const char *crs);

struct point utm_project(int zone, double lat_degrees, double lon_degrees);
