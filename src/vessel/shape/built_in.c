/* Pipes, ducts and stenoses along x, which may be tilted about the inlet's centre. */
#include "base/text.h"
#include "shape/vessel.h"

static const double NODES_ACROSS = 32;

struct tube {
	bool square;
	double width, height, length;
	double narrowing, throat_x, throat_length;
	struct vec axes[3];
};

static bool read_sizes(const char *text, double *sizes, int count)
{
	bool good = parse_reals(text, ',', sizes, count) == count;

	for (int i = 0; i < count && good; i++)
		good = sizes[i] > 0 && sizes[i] < 1e6;
	return good;
}

static int read_tube(struct tube *t, const struct vessel_request *r, struct error *e)
{
	double v[5];

	if (r->pipe && read_sizes(r->pipe, v, 2))
		*t = (struct tube){ .width = v[0], .height = v[0], .length = v[1] };
	else if (r->duct && read_sizes(r->duct, v, 3))
		*t = (struct tube){ .square = true, .width = v[0], .height = v[1], .length = v[2] };
	else if (r->stenosis && read_sizes(r->stenosis, v, 5) && v[2] < 100 && v[4] >= v[3] / 2 &&
		 v[4] + v[3] / 2 <= v[1])
		*t = (struct tube){ false, v[0], v[0], v[1], v[2] / 100, .throat_length = v[3], .throat_x = v[4] };
	else
		return error_set(
			e,
			r->pipe   ? "--pipe takes DIAMETER,LENGTH in mm"
			: r->duct ? "--duct takes WIDTH,HEIGHT,LENGTH in mm"
				  : "--stenosis takes DIAMETER,LENGTH,PERCENT,EXTENT,AT, and must lie inside the pipe");
	const double tilt = r->tilt_degrees * M_PI / 180;
	const struct vec sideways = vec(0, 0.8, 0.6), hinge = vec(0, -0.6, 0.8);
	const struct vec across = vec_step(vec_scale(sideways, cos(tilt)), -sin(tilt), vec_axis(0));

	t->axes[0] = vec_step(vec_scale(sideways, sin(tilt)), cos(tilt), vec_axis(0));
	t->axes[1] = vec_step(vec_scale(across, 0.8), -0.6, hinge);
	t->axes[2] = vec_cross(t->axes[0], t->axes[1]);
	return 0;
}

static double depth_mm(const struct tube *t, struct vec point)
{
	const double y = vec_dot(point, t->axes[1]), z = vec_dot(point, t->axes[2]);
	double radius = t->width / 2, slope = 0, from_throat = vec_dot(point, t->axes[0]) - t->throat_x;

	if (t->square)
		return fmin(t->width / 2 - fabs(y), t->height / 2 - fabs(z));
	if (fabs(from_throat) < t->throat_length / 2) {
		double angle = 2 * M_PI * from_throat / t->throat_length;

		slope = radius * t->narrowing * M_PI / t->throat_length * sin(angle);
		radius *= 1 - t->narrowing / 2 * (1 + cos(angle));
	}
	return (radius - sqrt(y * y + z * z)) / sqrt(1 + slope * slope);
}

int vessel_built_in(struct vessel *v, const struct vessel_request *r, struct error *e)
{
	struct vec box[2] = EMPTY_BOX;
	struct tube t = { 0 };
	struct grid grid;

	if (read_tube(&t, r, e) < 0)
		return -1;
	const double dx = isnan(r->dx_mm) ? fmin(t.width, t.height) / NODES_ACROSS : r->dx_mm;
	for (int corner = 0; corner < 8; corner++) {
		struct vec at = vec_scale(t.axes[0], corner & 1 ? t.length : 0);

		at = vec_step(at, (corner & 2 ? 0.5 : -0.5) * t.width, t.axes[1]);
		vec_enclose(box, vec_step(at, (corner & 4 ? 0.5 : -0.5) * t.height, t.axes[2]));
	}
	if (level_grid(&grid, box, vec(0, dx / 2, dx / 2), dx, e) < 0 ||
	    level_open(&v->level, &grid, VESSEL_BYTES_PER_NODE, e) < 0)
		return -1;
#pragma omp parallel for
	for (size_t node = 0; node < grid_nodes(&grid); node++) {
		struct vec at =
			vec_step(vec(grid.origin[0], grid.origin[1], grid.origin[2]), dx, level_point(&v->level, node));

		v->level.values[node] = depth_mm(&t, at) / dx - 1e-6;
	}
	/* The cuts lie a hair outside, so that nodes on the ends are fluid. */
	for (int side = -1; side <= 1; side += 2) {
		struct cut cut = { vec_scale(t.axes[0], (side > 0) * t.length + side * 1e-6 * dx),
				   vec_scale(t.axes[0], side), .radius = INFINITY };

		PUSH(&v->ends, (struct end){ cut, "built-in", t.width * t.height * (t.square ? 1 : M_PI / 4) });
	}
	return 0;
}
