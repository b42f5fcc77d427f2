/* A field seen from somewhere: the value behind each pixel, before it gets a colour. */
#pragma once
#include <stdint.h>

#include "io/field.h"

enum view_kind { VIEW_SLICE, VIEW_ORTHO, VIEW_MAX, VIEW_MIN, VIEW_MEAN, VIEW_SURFACE };
#define VIEW_NAMES "slice|ortho|max|min|mean|surface"

enum { FULL_LIGHT = 255, CAPTION_PIXELS = 18 };

struct camera {
	int kind, axis; /* -1: whatever suits the field */
	bool has_place;
	double place[3]; /* that slices pass through */
	double azimuth_deg, elevation_deg;
	int pixels; /* along the longer side */
};

/* A plane of the grid, and the rectangle of the picture that shows it. */
struct panel {
	int across, up, depth; /* axes */
	size_t slice;
	int left, top, width, height;
	char caption[64];
};

struct view {
	struct camera camera;
	struct grid grid;
	int width, height;
	double pixels_per_length;
	struct panel panels[3];
	int panel_count;
	float *values;  /* by rows from the top; NaN where there is nothing */
	uint8_t *light; /* up to FULL_LIGHT */
	struct surface *surface;
};

int view_open(struct view *, const struct camera *, const struct grid *, struct error *e);
void view_close(struct view *);

/* Fill values and light from one float per node.  Labels are never blended. */
void view_look(struct view *, const float *nodes, bool are_labels);
