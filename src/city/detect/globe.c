#include "detect/globe.h"
#include <math.h>

static const double earth_radius_m = 6371008.8, degree = M_PI / 180;

void globe_direction(double lat_degrees, double lon_degrees, double direction[3])
{
	direction[0] = cos(lat_degrees * degree) * cos(lon_degrees * degree);
	direction[1] = cos(lat_degrees * degree) * sin(lon_degrees * degree);
	direction[2] = sin(lat_degrees * degree);
}

static struct ground_circle place_of(const double direction[3])
{
	return (struct ground_circle){ .lat_degrees = atan2(direction[2], hypot(direction[0], direction[1])) / degree,
				       .lon_degrees = atan2(direction[1], direction[0]) / degree };
}

struct globe globe_about(const double direction[3])
{
	struct ground_circle middle = place_of(direction);
	struct globe globe;

	globe_direction(middle.lat_degrees, middle.lon_degrees, globe.up);
	globe_direction(0, middle.lon_degrees + 90, globe.east);
	globe_direction(middle.lat_degrees + 90, middle.lon_degrees, globe.north);
	return globe;
}

static double along(const double a[3], const double b[3])
{
	return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

void globe_to_map(const struct globe *globe, double lat_degrees, double lon_degrees, double *x_m, double *y_m)
{
	double direction[3];

	globe_direction(lat_degrees, lon_degrees, direction);
	/* The far pole is at infinity; keep it on the map. */
	double scale_m = 2 * earth_radius_m / fmax(1 + along(direction, globe->up), 1e-9);

	*x_m = scale_m * along(direction, globe->east);
	*y_m = scale_m * along(direction, globe->north);
}

struct ground_circle globe_circle(const struct globe *globe, double x_m, double y_m, double radius_m)
{
	double out_m = hypot(x_m, y_m), bearing = atan2(x_m, y_m), direction[3];
	double near = 2 * atan((out_m - radius_m) / (2 * earth_radius_m)),
	       far = 2 * atan((out_m + radius_m) / (2 * earth_radius_m));
	double arc = (near + far) / 2;

	for (int i = 0; i < 3; i++)
		direction[i] = cos(arc) * globe->up[i] +
			       sin(arc) * (sin(bearing) * globe->east[i] + cos(bearing) * globe->north[i]);
	struct ground_circle circle = place_of(direction);

	circle.radius_m = earth_radius_m * (far - near) / 2;
	return circle;
}
