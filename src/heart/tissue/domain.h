/*
 * A rank's share of the tissue: a box of whole rows.  Its arrays hold its own nodes, packed in file order and padded
 * to whole blocks of cells, and then the halo: the rows around the box, one neighbouring rank after another.
 */
#pragma once
#include "par/halo.h"
#include "tissue/geometry.h"

/* Along y and z. */
struct box {
	int low[2], end[2];
};

static inline bool box_holds(const struct box *b, int y, int z)
{
	return y >= b->low[0] && y < b->end[0] && z >= b->low[1] && z < b->end[1];
}

/*
 * Cut a box (NULL: the grid) into one for each rank, with tissue in proportion to its speed (NULL: all alike).
 * Some may be empty.
 */
struct box *boxes_cut(const struct geometry *, const struct box *whole, int ranks, const double *speed);
int64_t box_nodes(const struct geometry *, const struct box *);

/* A run of the geometry that this rank holds. */
struct stretch {
	int64_t local;
	int x, y, z, count, label;
	bool owned;
};

struct domain {
	const struct geometry *geometry;
	struct box box;
	int64_t owned, padded, total;    /* numbers of nodes: own; with the padding; with the halo too */
	ARRAY(struct stretch) stretches; /* own and halo, in file order */
	int64_t *row_start;              /* for the box and the rows around it */
	piece_list nodes;                /* the own ones, by their numbers in the whole tissue */
	struct halo halo;
};

#define FOR_STRETCHES(s, domain)                                                                            \
	for (const struct stretch *s = (domain)->stretches.items,                                           \
				  *end_##s = (domain)->stretches.count ? s + (domain)->stretches.count : s; \
	     s != end_##s; s++)

void domain_open(struct domain *, const struct geometry *, const struct box *boxes, int ranks, int self);
void domain_close(struct domain *);

/* Where the node at these indices lies in this rank's arrays, or -1. */
int64_t domain_node(const struct domain *, int x, int y, int z);

/* The number in the whole tissue of an own node. */
int64_t domain_global(const struct domain *, int64_t local);

/* domain_node() for everything within one step of a stretch.  Starts zeroed; free its items when done. */
struct around {
	ARRAY(int64_t) nodes;
	int width;
};

void around_fill(struct around *, const struct domain *, const struct stretch *);

/* The node one step, of -1, 0 or 1 along each axis, from node i of the stretch. */
static inline int64_t around_at(const struct around *a, int i, const int step[3])
{
	return a->nodes.items[(size_t)(4 + 3 * step[2] + step[1]) * a->width + 1 + i + step[0]];
}
