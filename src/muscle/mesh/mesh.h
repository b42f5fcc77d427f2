/* A body of elements that all have one shape, with named groups of its elements and nodes.  Lengths are in mm. */
#pragma once
#include "base/alloc.h"
#include "mesh/shape.h"
#include <stdint.h>

typedef ARRAY(int32_t) index_list;

struct group {
	char *name;
	index_list elements, nodes; /* each listed once */
};

struct mesh {
	enum shape shape;
	int dimension, nodes_per_element, points_per_element;
	size_t node_count, element_count;
	double (*xyz)[3];
	int32_t *element_nodes;
	int64_t *element_ids; /* as the file numbers them */
	ARRAY(struct group) groups;
};

/* Gmsh 2.2 or 4.1, or Abaqus, by content.  Every mesh has the group "all". */
int mesh_read(struct mesh *, const char *path, struct error *e);

/* In another letter case too.  On failure: NULL, and e lists the groups. */
const struct group *mesh_group(const struct mesh *, const char *name, struct error *e);

static inline const int32_t *mesh_nodes_of(const struct mesh *mesh, size_t element)
{
	return mesh->element_nodes + element * mesh->nodes_per_element;
}

struct integration_point mesh_point(const struct mesh *, size_t element, int point);

struct box {
	double low[3], high[3];
};
struct box mesh_box(const struct mesh *);

/* 0, 1 or 2; the first of those that are about as long. */
int mesh_long_axis(const struct mesh *);
