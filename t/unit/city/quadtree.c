/* The quadtree's invariants, on seeded clusters. */
#include "space/quadtree.h"
#include "math/random.h"
#include "tap.h"
#include <stdlib.h>

static void check_tree(struct quad_point *points, size_t count, struct quad_limits limits)
{
	quadtree tree = quadtree_build(points, count, limits);
	const struct quad_cell *root = tree.items;
	double area = 0, weight = 0, total = 0;
	bool settled = true, found = true;

	for (const struct quad_cell *c = root; c < root + tree.count; c++) {
		double width = c->high[0] - c->low[0], height = c->high[1] - c->low[1];

		if (c->first_child)
			continue;
		area += width * height;
		weight += c->weight;
		settled &= c->weight <= limits.max_weight || fmin(width, height) <= 2 * limits.min_size;
		settled &= c == root || fmin(width, height) >= 0.999999 * limits.min_size;
		for (const struct quad_point *p = points + c->first_point; p < points + c->first_point + c->point_count;
		     p++)
			found &=
				root + quadtree_leaf(&tree, p->x, p->y) == c && p->x >= c->low[0] && p->y <= c->high[1];
	}
	for (size_t i = 0; i < count; i++)
		total += points[i].weight;
	CHECK_NEAR(area, (root->high[0] - root->low[0]) * (root->high[1] - root->low[1]), 1e-9 * area);
	CHECK(weight == total);
	CHECK(settled);
	CHECK(found);
	free(tree.items);
}

/* A sharp spot in the very middle is where a plain quadtree, and the published one, cut. */
static void check_spot_stays_whole(struct quad_point *points, struct random *r)
{
	points[0] = (struct quad_point){ 0, 0, 1, 0 };
	points[1] = (struct quad_point){ 1000, 1000, 1, 0 };
	for (int i = 2; i < 1000; i++)
		points[i] = (struct quad_point){ 500 + 5 * random_normal(r), 500 + 5 * random_normal(r), 1, 0 };
	quadtree tree = quadtree_build(points, 1000, (struct quad_limits){ 10, 1, 1 });

	CHECK(tree.count == 5 && tree.items[quadtree_leaf(&tree, 500, 500)].point_count >= 998);
	free(tree.items);
}

int main(void)
{
	struct quad_point *points = NEW(struct quad_point, 5000);
	struct random r = random_stream(1, 0);

	for (size_t count = 0; count <= 5000; count = 3 * count + 1) {
		for (size_t i = 0; i < count; i++)
			points[i] = (struct quad_point){ rint(100 * (double)(i % 7) + 9 * random_normal(&r)),
							 rint(30 * random_normal(&r)), (float)(1 + i % 3), i };
		check_tree(points, count, (struct quad_limits){ 12, 0.5, 100 });
	}
	check_spot_stays_whole(points, &r);
	free(points);
	return tap_finish();
}
