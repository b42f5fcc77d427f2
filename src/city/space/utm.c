#include "space/utm.h"
#include "base/text.h"
#include <math.h>
#include <string.h>

enum { NORTH = 32600, SOUTH = 32700, ZONES = 60 };

int utm_zone_at(double lat_degrees, double lon_degrees)
{
	return (lat_degrees < 0 ? SOUTH : NORTH) + (int)((lon_degrees + 180) / 6) % ZONES + 1;
}

int utm_zone_named(const char *crs)
{
	int64_t code;

	if (!crs || strncasecmp(crs, "EPSG:", strlen("EPSG:")) || !parse_integer(crs + strlen("EPSG:"), &code))
		return 0;
	return (code > NORTH && code <= NORTH + ZONES) || (code > SOUTH && code <= SOUTH + ZONES) ? (int)code : 0;
}

/* Krüger's series of 1912 to the third power of the flattening n: within a millimetre across a zone. */
struct point utm_project(int zone, double lat_degrees, double lon_degrees)
{
	const double flattening = 1 / 298.257223563, n = flattening / (2 - flattening), e = 2 * sqrt(n) / (1 + n);
	const double radius_m = 0.9996 * 6378137 / (1 + n) * (1 + n * n / 4 + n * n * n * n / 64);
	const double alpha[] = { n / 2 - 2 * n * n / 3 + 5 * n * n * n / 16, 13 * n * n / 48 - 3 * n * n * n / 5,
				 61 * n * n * n / 240 };
	double sine = sin(lat_degrees * M_PI / 180), lon = (lon_degrees - (6 * (zone % 100) - 183)) * M_PI / 180;
	double tangent = sinh(atanh(sine) - e * atanh(e * sine));
	double xi = atan2(tangent, cos(lon)), eta = atanh(sin(lon) / hypot(1, tangent)), east = eta, north = xi;

	for (int j = 1; j <= 3; j++) {
		east += alpha[j - 1] * cos(2 * j * xi) * sinh(2 * j * eta);
		north += alpha[j - 1] * sin(2 * j * xi) * cosh(2 * j * eta);
	}
	return (struct point){ 500e3 + radius_m * east, (zone > SOUTH ? 10e6 : 0) + radius_m * north };
}
