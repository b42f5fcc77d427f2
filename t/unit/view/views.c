#include "plot/view.h"
#include "tap.h"

/* The value that a view shows at the middle of its right edge, for a cube whose nodes hold x + 10 y + 100 z. */
static double seen(struct camera camera)
{
	struct grid grid = grid_make(3, 3, 3, 1);
	struct view view;
	struct error e;
	float nodes[27];

	for (int z = 0, i = 0; z < 3; z++)
		for (int y = 0; y < 3; y++)
			for (int x = 0; x < 3; x++)
				nodes[i++] = (float)(x + 10 * y + 100 * z);
	camera.pixels = 90;
	if (view_open(&view, &camera, &grid, &e) < 0)
		return NAN;
	view_look(&view, nodes, true);
	double value = view.values[(view.height - 45) * view.width + view.width - 2];
	view_close(&view);
	return value;
}

int main(void)
{
	CHECK(seen((struct camera){ .kind = VIEW_SLICE, .axis = 2 }) == 112);
	CHECK(seen((struct camera){ .kind = VIEW_SLICE, .axis = 0, .has_place = true }) == 120);
	CHECK(seen((struct camera){ .kind = VIEW_MAX, .axis = 2 }) == 212);
	CHECK(seen((struct camera){ .kind = VIEW_MIN, .axis = 2 }) == 12);
	CHECK(seen((struct camera){ .kind = VIEW_MEAN, .axis = 1 }) == 112);
	CHECK(seen((struct camera){ .kind = VIEW_SURFACE }) == 102);
	CHECK(seen((struct camera){ .kind = VIEW_SURFACE, .elevation_deg = 90 }) == 212);
	return tap_finish();
}
