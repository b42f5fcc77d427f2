/* VTK XML files for ParaView: images (.vti), points and unstructured cells (.vtu), and series over time (.pvd). */
#pragma once
#include <stdint.h>

#include "base/buffer.h"
#include "io/field.h"

/* The values are VTK's own, and so is the order of a cell's corners. */
enum vtk_cell {
	VTK_VERTEX = 1,
	VTK_LINE = 3,
	VTK_TRIANGLE = 5,
	VTK_QUAD = 9,
	VTK_TETRA = 10,
	VTK_HEXAHEDRON = 12,
	VTK_WEDGE = 13,
	VTK_QUADRATIC_TETRA = 24
};

struct vtk_array {
	const char *name;
	enum field_type type;
	int components;
	const void *data;
};

struct vtk_mesh {
	size_t points;
	enum field_type xyz_type;
	const void *xyz;            /* three per point */
	size_t cells;               /* 0 makes a cloud, with a vertex for each point */
	const uint8_t *cell_types;  /* an enum vtk_cell each */
	const int64_t *corners;     /* the points of all cells, one cell after another */
	const int64_t *corners_end; /* where each cell's corners end */
	const struct vtk_array *point_arrays, *cell_arrays;
	size_t point_array_count, cell_array_count;
};

/* Write a .vtu, whole or not at all. */
int vtk_save_mesh(const char *path, const struct vtk_mesh *, struct error *e);

/* Append what a .vti holds before the data of fields[index], or after the last when index is count. */
void vtk_image_text(struct buffer *, const struct field *fields, size_t count, size_t index);

/* The file of a series' frame, for the caller to free: "out.pvd", 7 and "vtu" give "out_0007.vtu". */
char *vtk_frame_path(const char *series_path, size_t frame, const char *extension);

/* Write the .pvd that lists the first count frames.  Call it after each frame, so that it is never out of date. */
int vtk_save_series(const char *series_path, const char *extension, const double *times, size_t count, struct error *e);
