/* A surface of triangles, in mm.  Their winding is never trusted. */
#pragma once
#include "base/alloc.h"
#include "shape/level.h"

struct triangle {
	uint32_t corner[3];
};

struct surface {
	ARRAY(struct vec) points;
	ARRAY(struct triangle) triangles;
};

/* Binary or text STL.  Corners that nearly coincide are joined; empty and repeated triangles are dropped. */
int surface_read(struct surface *, const char *path, double mm_per_unit, struct error *e);
void surface_free(struct surface *);
void surface_box(const struct surface *, struct vec corners[2]);

/* Twice the area, along a normal. */
static inline struct vec surface_area_vector(const struct surface *s, struct triangle t)
{
	const struct vec *p = s->points.items;

	return vec_cross(vec_sub(p[t.corner[1]], p[t.corner[0]]), vec_sub(p[t.corner[2]], p[t.corner[0]]));
}

/* Fill a level, whose axes are those of space, with the signed distance.  Rays along all three axes vote on the sign.
 */
void surface_to_level(const struct surface *, struct level *);
