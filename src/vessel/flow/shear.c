/*
 * Near a wall point, the velocity is fitted by least squares to d (a + b d + c s + e t), where d is the distance from
 * the curved wall and s and t run along it.  The shear rate is a.  The pressure is fitted likewise, with a constant
 * term.  Nothing is interpolated between nodes, so a parabola comes out exactly however the lattice lies.
 */
#include "flow/shear.h"

#include <stdlib.h>

#include "par/ranks.h"

enum { TERMS = 5 };

/* The nodes of a fit lie in a ball whose centre is this deep in the fluid. */
static const double BALL_DEPTH = 1.4, BALL_RADIUS = 2.3;

struct fit {
	double normal[TERMS][TERMS];
	struct vec right[TERMS];
};

void wall_find(wall_list *wall, const struct domain *d)
{
	static const int AXIS_LINKS[] = { 1, 2, 3, 1 + PAIRS, 2 + PAIRS, 3 + PAIRS };
	const int64_t count = grid_nodes(&d->level.grid);

	for (int64_t node = 0; node < count; node++)
		for (size_t k = 0; d->kinds[node] == NODE_FLUID && k < COUNT_OF(AXIS_LINKS); k++) {
			const int i = AXIS_LINKS[k];

			if (d->kinds[node + d->step[i]] != NODE_SOLID)
				continue;
			double q = domain_wall_fraction(d, node, i);
			struct vec gradient = vec_step(vec_scale(level_gradient(&d->level, node), 1 - q), q,
						       level_gradient(&d->level, node + d->step[i]));
			if (vec_dot(gradient, direction_vec(i)) >= 0)
				gradient = vec_step(gradient, -vec_dot(gradient, direction_vec(i)) - 1e-3,
						    direction_vec(i));
			struct wall_point p = { node, i, vec_step(level_point(&d->level, node), q, direction_vec(i)),
						vec_unit(gradient), .slope = fmax(0.5, vec_length(gradient)) };
			p.area = 1 / (fabs(p.inward.x) + fabs(p.inward.y) + fabs(p.inward.z));
			PUSH(wall, p);
		}
}

static inline void fit_add(struct fit *f, const double term[TERMS], double weight, struct vec value)
{
	UNROLLED
	for (int i = 0; i < TERMS; i++) {
		UNROLLED
		for (int j = 0; j <= i; j++)
			f->normal[i][j] += weight * term[i] * term[j];
		f->right[i] = vec_step(f->right[i], weight * term[i], value);
	}
}

/* The first coefficient.  The others are held back a little, for crevices with too few nodes to fix them. */
static struct vec fit_first(struct fit *f)
{
	const double restraint = 1e-4 * f->normal[0][0] + 1e-12;

	for (int k = TERMS - 1; k > 0; k--)
		for (int i = 0; i < k; i++) {
			double times = f->normal[k][i] / (f->normal[k][k] + restraint);

			for (int j = 0; j <= i; j++)
				f->normal[i][j] -= times * f->normal[k][j];
			f->right[i] = vec_step(f->right[i], -times, f->right[k]);
		}
	return vec_scale(f->right[0], 1 / (f->normal[0][0] + 1e-12));
}

static struct stress stress_at(const struct wall_point *p, const struct domain *d, const struct motion *field)
{
	const struct vec centre = vec_step(p->place, BALL_DEPTH, p->inward);
	const struct vec low = vec_step(centre, 1 - BALL_RADIUS, vec(1, 1, 1)),
			 high = vec_step(centre, BALL_RADIUS, vec(1, 1, 1));
	struct fit velocity = { 0 }, pressure = { 0 };
	struct vec tangents[2];

	vec_tangents(p->inward, tangents);
	for (int64_t z = low.z; z <= (int64_t)high.z; z++)
		for (int64_t y = low.y; y <= (int64_t)high.y; y++)
			for (int64_t x = low.x, node = level_node(&d->level, x, y, z); x <= (int64_t)high.x;
			     x++, node++) {
				const struct vec at = vec(x, y, z), off_centre = vec_sub(at, centre),
						 offset = vec_sub(at, p->place);
				double room = 1 - vec_dot(off_centre, off_centre) * (1 / (BALL_RADIUS * BALL_RADIUS));

				if (room <= 0 || d->kinds[node] != NODE_FLUID)
					continue;
				double height = vec_dot(offset, p->inward), s = vec_dot(offset, tangents[0]),
				       t = vec_dot(offset, tangents[1]);
				double depth =
					height + level_at(&d->level, vec_step(at, -height, p->inward)) / p->slope;
				const float *u = field[node].velocity;
				fit_add(&velocity, (double[]){ depth, depth * depth, depth * s, depth * t, 0 },
					room * room, vec(u[0], u[1], u[2]));
				fit_add(&pressure, (double[]){ 1, depth, s, t, depth * depth }, room * room,
					vec(field[node].pressure, 0, 0));
			}
	struct vec rate = fit_first(&velocity);
	return (struct stress){ vec_step(rate, -vec_dot(rate, p->inward), p->inward), fit_first(&pressure).x };
}

void wall_stress(const wall_list *wall, size_t every, const struct domain *d, const struct motion *field,
		 double viscosity_pa_s, struct stress *stresses)
{
	const size_t count = (wall->count + every - 1) / every;
	size_t *start = NEW(size_t, rank_count() + 1);

	for (int r = 0; r <= rank_count(); r++)
		start[r] = count * r / rank_count();
#pragma omp parallel for
	for (size_t i = start[rank_self()]; i < start[rank_self() + 1]; i++) {
		stresses[i] = stress_at(&wall->items[i * every], d, field);
		stresses[i].shear = vec_scale(stresses[i].shear, viscosity_pa_s / (1e-3 * domain_dx_mm(d)));
	}
	slabs_share(stresses, start, sizeof *stresses);
	free(start);
}

float *wall_paint(const wall_list *wall, const struct domain *d, const double *values)
{
	float *paint = NEW(float, grid_nodes(&d->level.grid));

	for (size_t node = 0; node < grid_nodes(&d->level.grid); node++)
		paint[node] = NAN;
	for (size_t first = 0, end; first < wall->count; first = end) {
		double sum = 0;

		for (end = first; end < wall->count && wall->items[end].node == wall->items[first].node; end++)
			sum += values[end];
		paint[wall->items[first].node] = sum / (end - first);
	}
	return paint;
}
