/* Random trees in random labellings, through sparse6 and graph6. */
#include "base/map.h"
#include "format/graph6.h"
#include "tap.h"
#include <string.h>

enum { ORDER_MAX = 140 };

static int draw(int below)
{
	static uint64_t counter;

	counter++;
	return hash_bytes(1, &counter, sizeof counter) % below;
}

static bool random_tree(struct tree *tree, int order, bool shuffled)
{
	int label[ORDER_MAX] = { 0 };
	struct error e;

	for (int v = 0; v < order; v++) {
		int other = shuffled ? draw(v + 1) : v;

		label[v] = label[other];
		label[other] = v;
	}
	tree_edges_begin(tree, order);
	for (int v = 1; v < order; v++)
		tree_edges_add_if(tree, label[v], label[draw(v)], true);
	return !tree_edges_end(tree, &e);
}

static bool reads_back(const struct buffer *text, const struct tree *wanted, struct tree *got)
{
	struct error e;

	return !graph6_parse(text->data, text->size, got, &e) && got->order == wanted->order &&
	       !memcmp(got->parent, wanted->parent, got->order * sizeof *got->parent);
}

static bool is_tree(const struct tree *tree)
{
	for (int v = 0; v < tree->order; v++)
		for (int at = v, steps = 0; at; at = tree->parent[at])
			if (at < 0 || at >= tree->order || steps++ > tree->order)
				return false;
	return true;
}

static bool survives_change(struct buffer *text, struct tree *got)
{
	int at = draw(text->size), c = draw(256);
	struct error e;

	text->data[at] = c;
	return graph6_parse(text->data, text->size, got, &e) || (is_tree(got) && ((c >= '?' && c <= '~') || !at));
}

int main(void)
{
	struct tree tree = { 0 }, got = { 0 };
	struct buffer sparse = { 0 }, matrix = { 0 };
	bool kept = true, safe = true;
	struct error e;

	for (int i = 0; i < 100 * ORDER_MAX; i++) {
		sparse.size = matrix.size = 0;
		kept &= random_tree(&tree, 1 + i % ORDER_MAX, draw(2)) && !graph6_put(&tree, &matrix, &e);
		sparse6_put(&tree, &sparse);
		kept &= reads_back(&sparse, &tree, &got) && reads_back(&matrix, &tree, &got);
		safe &= survives_change(&sparse, &got) && survives_change(&matrix, &got);
	}
	CHECK(kept);
	CHECK(safe);
	return tap_finish();
}
