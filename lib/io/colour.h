/* Colours, as 0xRRGGBB. */
#pragma once
#include <stddef.h>
#include <stdint.h>

/* Perceptual maps: two that rise in lightness, one that diverges from its middle, and grey. */
enum colour_map { COLOUR_OCEAN, COLOUR_HEAT, COLOUR_DIVERGING, COLOUR_GREY };
#define COLOUR_MAP_NAMES "ocean|heat|diverging|grey"

/* The colour at a share from 0 to 1, clamped.  It costs some 100 ns: for pixels, fill a palette. */
uint32_t colour_at(enum colour_map, double share);

/* For things without order: neighbouring numbers get colours far apart. */
uint32_t colour_category(size_t i);
