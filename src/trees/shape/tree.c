#include "shape/tree.h"
#include "base/alloc.h"
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void tree_resize(struct tree *tree, int order)
{
	tree->order = order;
	tree->ascending = true;
	if (order < tree->capacity)
		return;
	tree->capacity = 2 * order + 32;
	tree->parent = alloc_resize(tree->parent, tree->capacity, (1 + COUNT_OF(tree->work)) * sizeof(int));
	for (size_t i = 0; i < COUNT_OF(tree->work); i++)
		tree->work[i] = tree->parent + (i + 1) * tree->capacity;
}

void tree_free(struct tree *tree)
{
	free(tree->parent);
	*tree = (struct tree){ 0 };
}

/* Until the end, parent holds the exclusive or of a vertex's neighbours: for a leaf, the neighbour itself. */
void tree_edges_begin(struct tree *tree, int order)
{
	tree_resize(tree, order);
	memset(tree->parent, 0, order * sizeof(int));
	memset(tree->work[0], 0, order * sizeof(int));
}

/* Pluck leaves until none is left; returns how many vertices went.  Vertex 0 stays. */
static int pluck_leaves(struct tree *tree)
{
	int *degree = tree->work[0], *leaves = tree->work[1], found = 0;

	degree[0] = -1;
	for (int v = 1; v < tree->order; v++) {
		leaves[found] = v;
		found += degree[v] == 1;
	}
	for (int i = 0; i < found; i++) {
		int leaf = leaves[i], neighbour = tree->parent[leaf];

		if (degree[leaf] != 1)
			return i;
		tree->parent[neighbour] ^= leaf;
		leaves[found] = neighbour;
		found += --degree[neighbour] == 1;
	}
	return found;
}

int tree_edges_end(struct tree *tree, struct error *e)
{
	int64_t ends = 0;

	for (int v = 0; v < tree->order; v++)
		ends += tree->work[0][v];
	if (ends / 2 != tree->order - 1)
		return error_set(e, "not a tree: %d vertices and %lld edges", tree->order, (long long)(ends / 2));
	if (pluck_leaves(tree) != tree->order - 1)
		return error_set(e, "not a tree: it is disconnected, and has a cycle or a repeated edge");
	for (int v = 1; v < tree->order; v++)
		tree->ascending &= tree->parent[v] < v;
	return 0;
}

const int *tree_degrees(const struct tree *tree)
{
	int *degree = tree->work[0], order = tree->order;
	const int *parent = tree->parent;

	degree[0] = 0;
#pragma omp simd
	for (int v = 1; v < order; v++)
		degree[v] = 1;
	for (int v = 1; v < order; v++)
		degree[parent[v]]++;
	return degree;
}

const int *tree_depths(const struct tree *tree)
{
	int *depth = tree->work[0];

	depth[0] = 0;
	for (int v = 1; v < tree->order; v++)
		depth[v] = depth[tree->parent[v]] + 1;
	return depth;
}

const int *tree_branch_sizes(const struct tree *tree)
{
	int *size = tree->work[0];

	for (int v = 0; v < tree->order; v++)
		size[v] = 1;
	for (int v = tree->order - 1; v > 0; v--)
		size[tree->parent[v]] += size[v];
	return size;
}

/* Each vertex's next on the way to root. */
static void point_towards(const struct tree *tree, int root, int *up)
{
	memcpy(up, tree->parent, tree->order * sizeof(int));
	for (int v = root; v != 0; v = tree->parent[v])
		up[tree->parent[v]] = v;
}

void tree_hang(const struct tree *tree, int root, struct tree *hung)
{
	tree_resize(hung, tree->order);
	int *up = hung->work[0], *child = hung->work[1], *sibling = hung->work[2];

	point_towards(tree, root, up);
	memset(child, -1, tree->order * sizeof(int));
	for (int v = tree->order - 1; v >= 0; v--)
		if (v != root) {
			sibling[v] = child[up[v]];
			child[up[v]] = v;
		}
	hung->parent[0] = 0;
	for (int v = root, label = 0, next_label = 1; next_label < tree->order;)
		if (child[v] < 0) {
			v = up[v];
			label = hung->parent[label];
		} else {
			int next = child[v];

			child[v] = sibling[next];
			hung->parent[next_label] = label;
			label = next_label++;
			v = next;
		}
}

/* In preorder, a vertex's parent is the latest vertex one level above it. */
static bool is_in_preorder(const struct tree *tree)
{
	const int *depth = tree_depths(tree);
	int *latest_at_depth = tree->work[1];
	bool preorder = true;

	latest_at_depth[0] = 0;
	for (int v = 1; v < tree->order; v++) {
		preorder &= depth[v] <= depth[v - 1] + 1 && latest_at_depth[depth[v] - 1] == tree->parent[v];
		latest_at_depth[depth[v]] = v;
	}
	return preorder;
}

const struct tree *tree_in_preorder(const struct tree *tree, struct tree *hung)
{
	if (tree->ascending && is_in_preorder(tree))
		return tree;
	tree_hang(tree, 0, hung);
	return hung;
}

void tree_put_degrees(const struct tree *tree, struct buffer *out)
{
	const int *degree = tree_degrees(tree);
	int *vertices = memset(tree->work[1], 0, tree->order * sizeof(int));
	const char *gap = "";

	for (int v = 0; v < tree->order; v++)
		vertices[degree[v]]++;
	for (int d = tree->order - 1; d >= 0; d--)
		if (vertices[d]) {
			buffer_printf(out, "%s%d^%d", gap, d, vertices[d]);
			gap = " ";
		}
}
