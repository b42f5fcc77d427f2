/* A family within bounds must be the family without any, filtered by measuring each tree. */
#include "base/map.h"
#include "grammar/family.h"
#include "grammar/walk.h"
#include "tap.h"
#include <sys/param.h>

struct survey {
	const struct grammar *grammar;
	struct bounds bounds;
	struct tree tree, hung;
	struct map shapes; /* of the trees within the bounds */
	uint64_t trees;
};

/* The sum, over all roots, of a hash that ignores the order of children.  Also measures the diameter. */
static uint64_t shape_of(struct survey *s, int *diameter)
{
	uint64_t shape = 0;

	for (int root = 0; root < s->tree.order; root++) {
		uint64_t below[GENERATED_ORDER_MAX] = { 0 };

		tree_hang(&s->tree, root, &s->hung);
		const int *depth = tree_depths(&s->hung);

		for (int v = s->tree.order - 1; v > 0; v--) {
			below[s->hung.parent[v]] += hash_bytes(0, &below[v], sizeof *below);
			*diameter = MAX(*diameter, depth[v]);
		}
		shape += hash_bytes(1, below, sizeof *below);
	}
	return shape;
}

static void note_tree(struct survey *s)
{
	int diameter = 0;
	uint64_t shape = shape_of(s, &diameter);
	const int *degree = tree_degrees(&s->tree);
	bool within = diameter >= s->bounds.diameter.low && diameter <= s->bounds.diameter.high;

	for (int v = 0; v < s->tree.order; v++)
		within &= degree[v] <= s->bounds.max_degree && !(s->bounds.irreducible && degree[v] == 2);
	if (within)
		map_add(&s->shapes, &shape, sizeof shape);
	s->trees++;
}

static int note_run(void *context, const struct run *run)
{
	struct survey *s = context;

	tree_resize(&s->tree, s->grammar->order);
	for (uint32_t head = run->first; head < run->end; head++) {
		run_place_head(&s->grammar->catalog, head, &s->tree);
		run_place_rest(&s->grammar->catalog, run, &s->tree);
		note_tree(s);
	}
	return 0;
}

/* How many different trees within "measured" the family has.  It is walked in steps, to test seeking too. */
static size_t count_shapes(int order, struct bounds family, struct bounds measured, bool stocked, uint64_t *trees)
{
	struct grammar grammar;
	struct survey s = { &grammar, .bounds = measured };

	family_build(&grammar, order, &family);
	if (stocked)
		walk_stock_catalog(&grammar);
	for (uint64_t rank = 0; rank < grammar.count; rank += 7)
		walk_trees(&grammar, rank, MIN(7, grammar.count - rank), note_run, &s);
	size_t shapes = s.shapes.count;

	*trees = s.trees;
	map_free(&s.shapes);
	tree_free(&s.tree);
	tree_free(&s.hung);
	grammar_free(&grammar);
	return shapes;
}

static bool is_right(int order, struct bounds bounds)
{
	uint64_t trees, wanted = count_shapes(order, BOUNDS_NONE, bounds, true, &trees);
	bool right = count_shapes(order, bounds, bounds, order % 3, &trees) == wanted && trees == wanted;

	if (!right)
		printf("# order %d, -D%d -Z%d:%d, -i %d\n", order, (int)bounds.max_degree, (int)bounds.diameter.low,
		       (int)bounds.diameter.high, bounds.irreducible);
	return right;
}

int main(void)
{
	uint64_t trees;
	bool right = true;

	CHECK(count_shapes(15, BOUNDS_NONE, BOUNDS_NONE, true, &trees) == 7741 && trees == 7741);
	CHECK(count_shapes(14, BOUNDS_NONE, BOUNDS_NONE, false, &trees) == 3159 && trees == 3159);
	for (int order = 1; order <= 11; order++)
		for (int degree = 0; degree <= 6; degree++)
			for (int low = 0; low <= order; low++)
				for (int high = low; high <= order; high += 1 + high - low)
					for (int irreducible = 0; irreducible < 2; irreducible++)
						right &= is_right(
							order, (struct bounds){ degree, { low, high }, irreducible });
	CHECK(right);
	CHECK(is_right(14, (struct bounds){ 4, { 0, UNBOUNDED }, true }));
	return tap_finish();
}
