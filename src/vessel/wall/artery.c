#include "wall/artery.h"

#include <stdlib.h>

#include "shape/surface.h"

/* Centre the surface, with its axis along x, and return its greatest distance from that axis. */
static double align(struct surface *s, double *length)
{
	struct vec box[2];
	double radius = 0;

	surface_box(s, box);
	const struct vec size = vec_sub(box[1], box[0]), centre = vec_step(box[0], 0.5, size);
	int axis = 0;
	/* A stent may be shorter than it is wide, so its axis is the one whose other two sides are most alike. */
	for (int a = 1; a < 3; a++)
		if (fabs(size.at[(a + 1) % 3] - size.at[(a + 2) % 3]) <
		    fabs(size.at[(axis + 1) % 3] - size.at[(axis + 2) % 3]))
			axis = a;
	for (struct vec *p = s->points.items; p < s->points.items + s->points.count; p++) {
		struct vec at = vec_sub(*p, centre);

		*p = vec(at.at[axis], at.at[(axis + 1) % 3], at.at[(axis + 2) % 3]);
		radius = fmax(radius, off_axis(*p));
	}
	*length = size.at[axis];
	return radius;
}

static int read_stent(struct artery *a, const char *path, struct error *e)
{
	const struct model *m = a->model;
	struct surface s;
	struct vec box[2];
	struct grid grid;
	int status = -1;

	if (surface_read(&s, path, 1, e) < 0)
		return -1;
	const double radius = align(&s, &a->stent_length);
	a->stent_lift = m->radius + m->depth - radius;
	surface_box(&s, box);
	if (radius < m->radius / 4 || radius > 2 * m->radius)
		error_set(e, "%s: a stent of radius %g mm does not suit an artery of radius %g mm", path, radius,
			  m->radius);
	else if (level_grid(&grid, box, box[0], m->cell_radius, e) == 0 &&
		 (status = level_open(&a->stent_mesh, &grid, 5, e)) == 0)
		surface_to_level(&s, &a->stent_mesh);
	surface_free(&s);
	return status;
}

int artery_open(struct artery *a, const struct model *m, const char *stent_path, struct error *e)
{
	*a = (struct artery){ m, m->bend_degrees * M_PI / 180 / m->length, .stent_length = m->stent_length };
	if (stent_path && read_stent(a, stent_path, e) < 0)
		return -1;
	if (a->stent_length > m->length - 2 * CLAMPED_MM)
		return error_set(e, "a stent of %g mm needs an artery of %g mm or more", a->stent_length,
				 a->stent_length + 2 * CLAMPED_MM);
	return 0;
}

void artery_close(struct artery *a)
{
	free(a->stent_mesh.values);
}

struct vec artery_bend(const struct artery *a, struct vec s)
{
	if (a->curvature == 0)
		return s;
	const double arm = 1 / a->curvature + s.y, angle = s.x * a->curvature;
	return vec(arm * sin(angle), arm * cos(angle) - 1 / a->curvature, s.z);
}

struct vec artery_straighten(const struct artery *a, struct vec p)
{
	if (a->curvature == 0)
		return p;
	const double up = p.y + 1 / a->curvature;
	return vec(atan(p.x / up) / a->curvature, sqrt(p.x * p.x + up * up) - 1 / a->curvature, p.z);
}

static double from_whole(double x)
{
	return fabs(x - rint(x));
}

/* To a rounded rectangle, swept along the nearest of the helices of both hands. */
static double helix_distance(const struct artery *a, struct vec s, double above_middle)
{
	const struct model *m = a->model;
	const double radius = off_axis(s), angle = atan2(s.z, s.y), twist = 2 * M_PI / m->pitch,
		     gap = 2 * M_PI / m->wires;
	const double corner = m->strut_rounding * fmin(m->strut_width, m->strut_thickness) / 2;
	double turn = gap * fmin(from_whole((angle - twist * s.x) / gap), from_whole((angle + twist * s.x) / gap));
	struct vec beyond =
		vec(turn * radius / sqrt(1 + twist * radius * twist * radius) - m->strut_width / 2 + corner,
		    fabs(above_middle) - m->strut_thickness / 2 + corner, fabs(s.x) - a->stent_length / 2 + corner);
	double deepest = fmax(beyond.x, fmax(beyond.y, beyond.z));

	return (deepest < 0 ? deepest : vec_length(vec(fmax(beyond.x, 0), fmax(beyond.y, 0), fmax(beyond.z, 0)))) -
	       corner;
}

double artery_stent_distance(const struct artery *a, struct vec s)
{
	const struct model *m = a->model;
	const double radius = off_axis(s), outside = radius - m->radius - m->depth, far = 4 * m->cell_radius;

	if (outside > far || fabs(s.x) > a->stent_length / 2 + far || radius <= fmax(0, a->stent_lift))
		return far;
	if (!a->stent_mesh.values)
		return outside < -m->strut_thickness - far ? far
							   : helix_distance(a, s, outside + m->strut_thickness / 2);
	const double shrink = 1 - a->stent_lift / radius;
	return -m->cell_radius *
	       level_at(&a->stent_mesh, level_from_space(&a->stent_mesh, vec(s.x, s.y * shrink, s.z * shrink)));
}
