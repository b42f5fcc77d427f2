/* Colours are laid out in Oklab (Ottosson 2020), where equal steps look equal. */
#include "io/colour.h"
#include <math.h>

struct shade {
	double lightness, chroma, hue_degrees;
};

enum { STOPS = 5 };

static const struct shade maps[][STOPS] = {
	[COLOUR_OCEAN] = { { 0.27, 0.12, 305 },
			   { 0.435, 0.11, 260 },
			   { 0.60, 0.10, 195 },
			   { 0.765, 0.17, 145 },
			   { 0.93, 0.18, 104 } },
	[COLOUR_HEAT] = { { 0.13, 0.04, 285 },
			  { 0.34, 0.15, 310 },
			  { 0.55, 0.19, 370 },
			  { 0.76, 0.16, 420 },
			  { 0.97, 0.09, 465 } },
	[COLOUR_DIVERGING] = { { 0.42, 0.15, 260 },
			       { 0.69, 0.11, 250 },
			       { 0.96, 0, 140 },
			       { 0.69, 0.13, 35 },
			       { 0.42, 0.16, 25 } },
	[COLOUR_GREY] = { { 0, 0, 0 }, { 0.25, 0, 0 }, { 0.5, 0, 0 }, { 0.75, 0, 0 }, { 1, 0, 0 } },
};

static uint32_t srgb_byte(double linear)
{
	linear = fmin(fmax(linear, 0), 1);
	return lround(255 * (linear < 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055));
}

static uint32_t blend(struct shade from, struct shade to, double share)
{
	double from_hue = from.hue_degrees * M_PI / 180, to_hue = to.hue_degrees * M_PI / 180;
	double lightness = (1 - share) * from.lightness + share * to.lightness;
	double a = (1 - share) * from.chroma * cos(from_hue) + share * to.chroma * cos(to_hue);
	double b = (1 - share) * from.chroma * sin(from_hue) + share * to.chroma * sin(to_hue);
	double l = pow(lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
	double m = pow(lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
	double s = pow(lightness - 0.0894841775 * a - 1.2914855480 * b, 3);

	return srgb_byte(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s) << 16 |
	       srgb_byte(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s) << 8 |
	       srgb_byte(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s);
}

uint32_t colour_at(enum colour_map map, double share)
{
	double position = fmin(fmax(share, 0), 1) * (STOPS - 1);
	int stop = (int)fmin(position, STOPS - 2);

	return blend(maps[map][stop], maps[map][stop + 1], position - stop);
}

uint32_t colour_category(size_t i)
{
	const double golden_angle_degrees = 137.508;
	struct shade shade = { 0.58 + 0.08 * (double)(i % 3), 0.14, 255 + golden_angle_degrees * (double)i };

	return blend(shade, shade, 0);
}
