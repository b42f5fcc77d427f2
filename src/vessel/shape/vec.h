/* Points and directions in space. */
#pragma once
#include <math.h>

struct vec {
	union {
		struct {
			double x, y, z;
		};
		double at[3];
	};
};

static inline struct vec vec(double x, double y, double z)
{
	return (struct vec){ .at = { x, y, z } };
}

static inline struct vec vec_axis(int axis)
{
	return vec(axis == 0, axis == 1, axis == 2);
}

/* a + times * b */
static inline struct vec vec_step(struct vec a, double times, struct vec b)
{
	return vec(a.x + times * b.x, a.y + times * b.y, a.z + times * b.z);
}

static inline struct vec vec_add(struct vec a, struct vec b)
{
	return vec_step(a, 1, b);
}

static inline struct vec vec_sub(struct vec a, struct vec b)
{
	return vec_step(a, -1, b);
}

static inline struct vec vec_scale(struct vec a, double by)
{
	return vec(a.x * by, a.y * by, a.z * by);
}

static inline double vec_dot(struct vec a, struct vec b)
{
	return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline struct vec vec_cross(struct vec a, struct vec b)
{
	return vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline double vec_length(struct vec a)
{
	return sqrt(vec_dot(a, a));
}

/* Zero stays zero. */
static inline struct vec vec_unit(struct vec a)
{
	double length = vec_length(a);

	return length > 0 ? vec_scale(a, 1 / length) : a;
}

/* Two unit vectors at right angles to a unit normal and to each other. */
static inline void vec_tangents(struct vec normal, struct vec tangents[2])
{
	tangents[0] = vec_unit(vec_cross(normal, vec_axis(fabs(normal.x) < 0.6 ? 0 : 1)));
	tangents[1] = vec_cross(normal, tangents[0]);
}

/* Widen the box between two corners to hold a point. */
static inline void vec_enclose(struct vec corners[2], struct vec point)
{
	for (int axis = 0; axis < 3; axis++) {
		corners[0].at[axis] = fmin(corners[0].at[axis], point.at[axis]);
		corners[1].at[axis] = fmax(corners[1].at[axis], point.at[axis]);
	}
}

#define EMPTY_BOX                                                                       \
	{                                                                               \
		vec(INFINITY, INFINITY, INFINITY), vec(-INFINITY, -INFINITY, -INFINITY) \
	}
