/*
 * The artery's frame, and the stent in it.  The centre line passes through the origin along x, and bends towards -y.
 * "Straight" coordinates are those of the artery unbent: x is then the distance along the centre line.
 */
#pragma once
#include "shape/level.h"
#include "wall/model.h"

/* Cells this near an end of the artery are clamped; those further than the second beyond the stent are inactive. */
#define CLAMPED_MM 0.4
#define ACTIVE_MM 1.0

struct artery {
	const struct model *model;
	double curvature; /* in 1/mm */
	double stent_length;
	struct level stent_mesh; /* of a stent from a file, as drawn; else without values */
	double stent_lift;       /* from its radius as drawn to that deployed */
};

/* A stent's STL lies along x, y or z; a NULL path gives the built-in one. */
int artery_open(struct artery *, const struct model *, const char *stent_path, struct error *e);
void artery_close(struct artery *);

struct vec artery_bend(const struct artery *, struct vec straight);
struct vec artery_straighten(const struct artery *, struct vec point);

static inline double off_axis(struct vec straight)
{
	return sqrt(straight.y * straight.y + straight.z * straight.z);
}

/* From the deployed stent's surface; negative inside.  Beyond two cell diameters it is only a lower bound. */
double artery_stent_distance(const struct artery *, struct vec straight);
