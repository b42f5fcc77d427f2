#include "plot/surface.h"

#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"

enum { NORMAL_REACH = 3 }; /* in nodes: enough to hide the steps between voxels */
static const double AMBIENT = 0.4, LAMP[3] = { -0.35, 0.45, 0.82 }; /* right, up, towards the camera */

struct hit {
	bool found;
	float index[3];
};

struct surface {
	double basis[3][3]; /* right, up and towards the camera, along the grid's axes */
	bool *solid;
	struct hit *hits; /* for each pixel */
};

static double dot(const double a[3], const double b[3])
{
	return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

struct surface *surface_new(struct view *v)
{
	double turn = v->camera.azimuth_deg * M_PI / 180, tilt = v->camera.elevation_deg * M_PI / 180, span[2] = { 0 };
	const double in_space[3][3] = { { cos(turn), sin(turn), 0 },
					{ -sin(turn) * sin(tilt), cos(turn) * sin(tilt), cos(tilt) },
					{ sin(turn) * cos(tilt), -cos(turn) * cos(tilt), sin(tilt) } };
	struct surface *s = NEW(struct surface, 1);

	for (int k = 0; k < 3; k++)
		for (int axis = 0; axis < 3; axis++) {
			s->basis[k][axis] = dot(in_space[k], v->grid.direction[axis]);
			if (k < 2)
				span[k] += fabs(s->basis[k][axis]) * (double)v->grid.size[axis] * v->grid.spacing[axis];
		}
	v->pixels_per_length = v->camera.pixels / fmax(span[0], span[1]);
	v->width = (int)ceil(span[0] * v->pixels_per_length);
	v->height = (int)ceil(span[1] * v->pixels_per_length);
	s->solid = NEW(bool, grid_nodes(&v->grid));
	s->hits = NEW(struct hit, (size_t)v->width * v->height);
	return s;
}

void surface_free(struct surface *s)
{
	if (!s)
		return;
	free(s->solid);
	free(s->hits);
	free(s);
}

/* The number of the node at these indices if it is solid, or -1. */
static ptrdiff_t solid_node(const struct surface *s, const struct grid *g, const long at[3])
{
	if ((size_t)at[0] >= g->size[0] || (size_t)at[1] >= g->size[1] || (size_t)at[2] >= g->size[2])
		return -1;
	size_t node = (size_t)at[0] + g->size[0] * ((size_t)at[1] + g->size[1] * (size_t)at[2]);
	return s->solid[node] ? (ptrdiff_t)node : -1;
}

/* March in half voxels from where the ray enters the grid. */
static struct hit cast(const struct surface *s, const struct grid *g, double right, double up)
{
	double start[3], step[3], enter = -INFINITY, leave = INFINITY, fastest = 0;

	for (int a = 0; a < 3; a++) {
		double size = (double)g->size[a];

		start[a] = size / 2 + (right * s->basis[0][a] + up * s->basis[1][a]) / g->spacing[a];
		step[a] = -s->basis[2][a] / g->spacing[a];
		enter = fmax(enter, fmin(-start[a] / step[a], (size - start[a]) / step[a]));
		leave = fmin(leave, fmax(-start[a] / step[a], (size - start[a]) / step[a]));
		fastest = fmax(fastest, fabs(step[a]));
	}
	for (long i = 0; enter + ((double)i + 0.01) / 2 / fastest < leave; i++) {
		double distance = enter + ((double)i + 0.01) / 2 / fastest;
		struct hit hit = { .found = true };
		long at[3];

		for (int a = 0; a < 3; a++) {
			at[a] = (long)(start[a] + distance * step[a]);
			hit.index[a] = (float)(start[a] + distance * step[a] - 0.5);
		}
		if (solid_node(s, g, at) >= 0)
			return hit;
	}
	return (struct hit){ 0 };
}

/* The surface faces away from the solid around it. */
static uint8_t light_at(const struct surface *s, const struct grid *g, const struct hit *hit)
{
	enum { SIDE = 2 * NORMAL_REACH + 1 };
	double normal[3] = { 0 }, facing = 0;

	for (int k = 0; k < SIDE * SIDE * SIDE; k++) {
		const long offset[3] = { k % SIDE - NORMAL_REACH, k / SIDE % SIDE - NORMAL_REACH,
					 k / SIDE / SIDE - NORMAL_REACH };
		double away[3];
		long at[3];

		for (int a = 0; a < 3; a++) {
			at[a] = (long)(hit->index[a] + 0.5F) + offset[a];
			away[a] = (double)hit->index[a] - (double)at[a];
		}
		double weight = (NORMAL_REACH + 0.5) * (NORMAL_REACH + 0.5) - dot(away, away);
		for (int a = 0; weight > 0 && solid_node(s, g, at) >= 0 && a < 3; a++)
			normal[a] += weight * away[a] / g->spacing[a];
	}
	for (int k = 0; k < 3; k++)
		facing += LAMP[k] * dot(normal, s->basis[k]);
	facing = fmin(1, fmax(0, facing / sqrt(dot(normal, normal))));
	return (uint8_t)(FULL_LIGHT * (AMBIENT + (1 - AMBIENT) * facing));
}

/* Trilinear, over the corners that are solid. */
static float value_at(const struct surface *s, const struct grid *g, const struct hit *hit, const float *nodes,
		      bool is_label)
{
	double sum = 0, weights = 0, heaviest = 0;
	float nearest = NAN;

	for (int corner = 0; corner < 8; corner++) {
		double weight = 1;
		long at[3];

		for (int a = 0; a < 3; a++) {
			at[a] = (long)(hit->index[a] + 1) - 1 + (corner >> a & 1);
			weight *= 1 - fabs((double)hit->index[a] - (double)at[a]);
		}
		ptrdiff_t node = solid_node(s, g, at);
		if (node < 0)
			continue;
		nearest = weight > heaviest ? nodes[node] : nearest;
		heaviest = weight > heaviest ? weight : heaviest;
		sum += weight * nodes[node];
		weights += weight;
	}
	return is_label ? nearest : (float)(sum / weights);
}

void surface_look(struct surface *s, struct view *v, const float *nodes, bool are_labels)
{
	bool reshaped = false;

	for (size_t i = 0, count = grid_nodes(&v->grid); i < count; i++) {
		bool solid = !isnan(nodes[i]) && !(are_labels && nodes[i] == 0);

		reshaped |= solid != s->solid[i];
		s->solid[i] = solid;
	}
#pragma omp parallel for schedule(dynamic)
	for (int row = 0; row < v->height; row++)
		for (int column = 0; column < v->width; column++) {
			size_t pixel = (size_t)row * v->width + column;
			struct hit *hit = &s->hits[pixel];

			if (reshaped) {
				*hit = cast(s, &v->grid, (column + 0.5 - v->width / 2.0) / v->pixels_per_length,
					    (v->height / 2.0 - row - 0.5) / v->pixels_per_length);
				v->light[pixel] = hit->found ? light_at(s, &v->grid, hit) : FULL_LIGHT;
			}
			v->values[pixel] = hit->found ? value_at(s, &v->grid, hit, nodes, are_labels) : NAN;
		}
}
