/* The stereographic map about one place.  It keeps circles circles, so it serves for a street and for the Earth. */
#pragma once

struct globe {
	double up[3], east[3], north[3];
};

/* The map's middle lies in the given direction from the Earth's centre, such as a sum of globe_direction()s. */
struct globe globe_about(const double direction[3]);
void globe_direction(double lat_degrees, double lon_degrees, double direction[3]);

void globe_to_map(const struct globe *, double lat_degrees, double lon_degrees, double *x_m, double *y_m);

struct ground_circle {
	double lat_degrees, lon_degrees, radius_m;
};

/* A circle on the map, as it is on the ground. */
struct ground_circle globe_circle(const struct globe *, double x_m, double y_m, double radius_m);
