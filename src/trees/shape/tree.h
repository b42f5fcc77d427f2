/* One labelled tree. */
#pragma once
#include "base/buffer.h"
#include <stdbool.h>

enum { TREE_ORDER_MAX = 258047 }; /* the most that sparse6's four-byte size holds */

/* Starts zeroed and can be reused. */
struct tree {
	int order, capacity;
	int *parent;    /* the next vertex on the way to vertex 0, whose own entry is 0 */
	bool ascending; /* every vertex comes after its parent */
	int *work[3];   /* scratch for whoever holds the tree, order + 1 entries each */
};

/* Set the order and make room; the caller then fills parent, ascending. */
void tree_resize(struct tree *, int order);
void tree_free(struct tree *);

/* Build from edges in any order and labelling.  The last step fails unless they make a tree. */
void tree_edges_begin(struct tree *, int order);
int tree_edges_end(struct tree *, struct error *e);

/* With no branch, since in sparse6 it is anyone's guess whether a group is an edge. */
static inline void tree_edges_add_if(struct tree *tree, int u, int v, bool wanted)
{
	int *degree = tree->work[0], *neighbours = tree->parent;

	degree[u] += wanted;
	degree[v] += wanted;
	neighbours[u] ^= v * wanted;
	neighbours[v] ^= u * wanted;
}

/* These return work[0], filled for each vertex.  Depths and sizes are for ascending trees. */
const int *tree_degrees(const struct tree *);
const int *tree_depths(const struct tree *);
const int *tree_branch_sizes(const struct tree *);

/* The same tree numbered in preorder from root; siblings keep their order. */
void tree_hang(const struct tree *, int root, struct tree *hung);

/* The tree itself if it is in preorder; else hung from vertex 0. */
const struct tree *tree_in_preorder(const struct tree *, struct tree *hung);

/* As "4^1 3^2 1^6": each degree, falling, and how many vertices have it. */
void tree_put_degrees(const struct tree *, struct buffer *);
