/* A field is one quantity on a regular grid at one time.  See scaleutils-field(5); par/frames.h writes series. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

#include "base/buffer.h"

enum field_type {
	FIELD_F32,
	FIELD_F64,
	FIELD_U8,
	FIELD_I8,
	FIELD_U16,
	FIELD_I16,
	FIELD_U32,
	FIELD_I32,
	FIELD_U64,
	FIELD_I64,
	FIELD_TYPES
};

struct grid {
	size_t size[3];         /* nodes along each axis, the first running fastest; 1 along an unused one */
	double spacing[3];      /* between nodes */
	double origin[3];       /* where the first node is */
	double direction[3][3]; /* the unit vector of each axis */
	char unit[8];           /* of spacing and origin */
};

struct field {
	struct grid grid;
	char name[48], unit[24];
	double time;
	char time_unit[16]; /* "ms", "s", "day", "beat"...; empty when the field has no time */
	enum field_type type;
	int components; /* values per node, side by side */
	void *data;     /* NaN marks a node that is not part of the body */
};

/* A grid in mm that starts at the origin and runs along x, y and z. */
struct grid grid_make(size_t nx, size_t ny, size_t nz, double spacing_mm);
size_t grid_nodes(const struct grid *);

/* Convert between places in space and node indices, which may be fractions.  The axes must be at right angles. */
void grid_place(const struct grid *, const double index[3], double place[3]);
void grid_index(const struct grid *, const double place[3], double index[3]);

/* A field of one float per node, with no time. */
struct field field_make(const struct grid *, const char *name, const char *unit, float *data);

size_t field_type_bytes(enum field_type);
size_t field_bytes(const struct field *);

/* Does the name end in .vti, .vtu or .pvd?  All other names get NRRD. */
bool field_path_is_vtk(const char *path);

/* Set text to what a file holds before the data of fields[index], or after the last when index is count. */
void field_text(struct buffer *text, bool vtk, const struct field *fields, size_t count, size_t index);

/* Write fields of one grid to a file, whole or not at all: as arrays of a .vti, or as successive NRRD frames. */
int field_save(const char *path, const struct field *fields, size_t count, struct error *e);
