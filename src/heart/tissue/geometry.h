/* Where the tissue is: labelled runs of nodes along x.  Tissue nodes are numbered in file order, gaps left out. */
#pragma once
#include <stdint.h>

#include "io/field.h"

enum { LABEL_MAX = 65535 };
enum ventricle_label { LABEL_ENDO = 1, LABEL_MID, LABEL_EPI, LABEL_SCAR };

struct run {
	int64_t first; /* the number of its first node */
	int32_t x, count;
	int32_t label;
};

struct geometry {
	struct grid grid;
	bool is_box; /* all nodes are tissue and lie on the faces; otherwise each is the centre of a voxel */
	int64_t nodes;
	struct run *runs;
	size_t run_count, run_capacity;
	size_t *row_runs; /* row r = y + ny z has the runs from row_runs[r] up to row_runs[r + 1] */
};

/* In the next three, omit[label] is true for labels that are not tissue; 0 never is. */
int geometry_box(struct geometry *, const double size_mm[3], double dx_mm, struct error *e);
int geometry_read_mask(struct geometry *, const char *path, double dx_mm, const bool *omit, struct error *e);
/* Half an ellipsoid, apex at the bottom, of the given outer radius, height and wall thickness. */
int geometry_ventricle(struct geometry *, const double shape_mm[3], double dx_mm, const bool *omit, struct error *e);
void geometry_free(struct geometry *);

static inline size_t geometry_rows(const struct geometry *g)
{
	return g->grid.size[1] * g->grid.size[2];
}

/* The number of a row's first node; the row after the last gives the number of nodes. */
static inline int64_t geometry_row_first(const struct geometry *g, size_t row)
{
	return g->row_runs[row] < g->run_count ? g->runs[g->row_runs[row]].first : g->nodes;
}

static inline int64_t geometry_row_nodes(const struct geometry *g, size_t row)
{
	return geometry_row_first(g, row + 1) - geometry_row_first(g, row);
}

/* The share of a node's voxel that lies inside along one axis: a half on the faces of a box. */
static inline double geometry_share(const struct geometry *g, int axis, int index)
{
	return g->is_box && g->grid.size[axis] > 1 && (index == 0 || (size_t)index + 1 == g->grid.size[axis]) ? 0.5 : 1;
}

/* The run that holds these indices, or NULL where there is no tissue. */
const struct run *geometry_run(const struct geometry *, int x, int y, int z);

/* The number of the node at these indices, or -1 where there is no tissue. */
int64_t geometry_node(const struct geometry *, int x, int y, int z);

/* The indices of a node, given its number. */
void geometry_locate(const struct geometry *, int64_t node, int at[3]);

/* Add to an error where the grid lies in space, and return -1. */
int geometry_tell_extent(const struct geometry *, struct error *e);

/* A fingerprint of the grid, the shape and its labels. */
uint64_t geometry_fingerprint(const struct geometry *);
