/* Frames in colour, with title, time, colour bar and scale, as PNG or GIF.  The only user of libgd. */
#pragma once
#include "plot/reel.h"

struct style {
	int colours;           /* an enum colour_map */
	double range[2];       /* the values at the two ends of the colour bar */
	double isochrone_step; /* 0 for none */
	double frames_per_s;
	const char *title; /* NULL for none */
};

/* A PNG shows the first frame; a GIF shows them all, for ever. */
int figure_write_png(struct reel *, const struct style *, FILE *, struct error *e);
int figure_write_gif(struct reel *, const struct style *, FILE *, struct error *e);
