/* Prints the seconds to build the quadtree of a million points in 50 Gaussian spots, 100 to a leaf. */
#include "base/progress.h"
#include "math/random.h"
#include "space/quadtree.h"
#include <stdio.h>

int main(void)
{
	enum { POINTS = 1000000, SPOTS = 50 };
	struct quad_point *points = NEW(struct quad_point, POINTS);
	struct random r = random_stream(1, SPOTS);

	for (uint32_t i = 0; i < POINTS; i++) {
		struct random spot = random_stream(1, random_below(&r, SPOTS));
		double x = random_uniform(&spot), y = random_uniform(&spot);

		points[i] = (struct quad_point){ x + 0.02 * random_normal(&r), y + 0.02 * random_normal(&r), 1, i };
	}
	double start_s = clock_s();
	quadtree tree = quadtree_build(points, POINTS, (struct quad_limits){ 100, 1e-6, 20 });

	printf("%g\n", clock_s() - start_s);
	return tree.count < POINTS / 100;
}
