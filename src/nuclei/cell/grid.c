#include "cell/grid.h"
#include "matter/root.h"
#include <math.h>

enum { FEWEST_SHELLS = 16 };
#define STEPS_PER_E_FOLD 7.0

/* The radius after so many steps.  It is smooth, or the error would not be of second order. */
static double mapped(const struct grid *grid, double steps)
{
	double widening =
		exp((steps - grid->core_steps) / STEPS_PER_E_FOLD) - exp(-grid->core_steps / STEPS_PER_E_FOLD);

	return grid->spacing * (steps + STEPS_PER_E_FOLD * widening);
}

static double beyond_wall(void *context, double steps, double *slope)
{
	const struct grid *grid = context;

	(void)slope;
	return log(mapped(grid, steps) / grid->radius);
}

struct grid grid_make(double radius, double core_radius, double spacing)
{
	struct grid grid = { radius, spacing, core_radius / spacing, fmin(radius, core_radius) / spacing, 0 };

	root_find((struct root){ beyond_wall, &grid, 0, INFINITY, .reach = 10, .tolerance = 1e-11 }, &grid.steps);
	grid.count = (int)fmax(ceil(grid.steps), FEWEST_SHELLS);
	return grid;
}

struct grid grid_halved(struct grid grid)
{
	grid.count *= 2;
	return grid;
}

void grid_shells(const struct grid *grid, struct shell *shells)
{
	double step = grid->steps / grid->count, inner = 0, centre = mapped(grid, step / 2);

	for (int i = 0; i < grid->count; i++) {
		bool last = i == grid->count - 1;
		double outer = last ? grid->radius : mapped(grid, (i + 1) * step);
		double next = last ? grid->radius : mapped(grid, (i + 1.5) * step);

		shells[i] = (struct shell){ centre, 4 * M_PI / 3 * (outer * outer * outer - inner * inner * inner),
					    4 * M_PI * outer * outer / (next - centre) };
		inner = outer;
		centre = next;
	}
}
