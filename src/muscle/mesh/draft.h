/* A mesh as its file tells it: cells of any shape, and everything by the file's own numbers. */
#pragma once
#include "base/map.h"
#include "mesh/mesh.h"

typedef ARRAY(int64_t) id_list;

struct draft_cell {
	int64_t id;
	enum shape shape;
	int64_t nodes[SHAPE_MAX_NODES];
};

struct draft_group {
	char *name;
	id_list cells, nodes;
};

struct draft_node {
	double xyz[3];
};

struct draft {
	struct map node_ids, cell_ids; /* their numbers are the places in nodes and cells */
	ARRAY(struct draft_node) nodes;
	ARRAY(struct draft_cell) cells;
	ARRAY(struct draft_group) groups;
	enum shape body_shape; /* for draft_finish() */
};

/* Both fail if the id is taken. */
int draft_add_node(struct draft *, int64_t id, struct draft_node, struct error *e);
int draft_add_cell(struct draft *, const struct draft_cell *, struct error *e);

/* The place of a new, empty group. */
size_t draft_add_group(struct draft *, const char *name);

/*
 * The cells of the highest dimension become the elements; the others only mark nodes.  Linear tetrahedra and
 * triangles, which would lock, get mid-edge nodes.  Wedges among hexahedra, and triangles among quadrilaterals, become
 * those with repeated corners.
 */
int draft_finish(struct draft *, struct mesh *, struct error *e);
void draft_free(struct draft *);

/* The readers.  text ends with a NUL, and may be changed. */
int gmsh_read(struct draft *, const char *path, const char *text, const char *end, struct error *e);
int abaqus_read(struct draft *, const char *path, char *text, struct error *e);
