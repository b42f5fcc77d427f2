#include "tissue/geometry.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/map.h"
#include "io/nrrd.h"

static const double MAX_AXIS_NODES = 1e8, MAX_ROWS = 1e8;

static int begin(struct geometry *g, const double size[3], double dx_mm, struct error *e)
{
	if (fmax(size[0], fmax(size[1], size[2])) > MAX_AXIS_NODES || size[1] * size[2] > MAX_ROWS)
		return error_set(
			e, "a grid of %.0f x %.0f x %.0f nodes is past the limit of %.0f along x and in the y-z plane",
			size[0], size[1], size[2], MAX_ROWS);
	*g = (struct geometry){ .grid = grid_make((size_t)size[0], (size_t)size[1], (size_t)size[2], dx_mm) };
	g->row_runs = alloc(geometry_rows(g) + 1, sizeof *g->row_runs);
	return 0;
}

/* Rows are added in order, and so are the runs of a row. */
static void add_run(struct geometry *g, size_t row, size_t x, size_t count, int label)
{
	g->runs = alloc_grow(g->runs, &g->run_capacity, g->run_count + 1, sizeof *g->runs);
	g->runs[g->run_count++] = (struct run){ g->nodes, (int32_t)x, (int32_t)count, label };
	g->nodes += (int64_t)count;
	g->row_runs[row + 1] = g->run_count;
}

static int add_row(struct geometry *g, size_t row, const float *labels, const bool *omit, struct error *e)
{
	size_t nx = g->grid.size[0], ny = g->grid.size[1];

	g->row_runs[row + 1] = g->run_count;
	for (size_t x = 0, end; x < nx; x = end) {
		float label = labels[x];

		for (end = x + 1; end < nx && labels[end] == label;)
			end++;
		if (isnan(label) || label == 0)
			continue;
		if (label < 0 || label > LABEL_MAX || label != floorf(label))
			return error_set(e, "voxel %zu,%zu,%zu holds %g, and a label is a whole number from 0 to %d", x,
					 row % ny, row / ny, (double)label, LABEL_MAX);
		if (!omit[(int)label])
			add_run(g, row, x, end - x, (int)label);
	}
	return 0;
}

int geometry_box(struct geometry *g, const double size_mm[3], double dx_mm, struct error *e)
{
	double size[3];

	for (int a = 0; a < 3; a++) {
		double steps = size_mm[a] / dx_mm;

		if (steps < 0 || fabs(steps - round(steps)) > 1e-6 * (1 + steps))
			return error_set(e, "--size: %g mm is not a whole number of steps of %g mm", size_mm[a], dx_mm);
		size[a] = round(steps) + 1;
	}
	if (begin(g, size, dx_mm, e) < 0)
		return -1;
	g->is_box = true;
	for (size_t row = 0; row < geometry_rows(g); row++)
		add_run(g, row, 0, g->grid.size[0], 1);
	return 0;
}

static int check_mask_grid(struct grid *grid, double dx_mm, struct error *e)
{
	for (int a = 0; a < 3; a++) {
		const double *u = grid->direction[a], *v = grid->direction[(a + 1) % 3];

		if (dx_mm > 0 && isfinite(grid->spacing[a]) && grid->size[a] > 1 &&
		    fabs(grid->spacing[a] / dx_mm - 1) > 1e-4)
			return error_set(e, "its spacing is %g mm, and --dx says %g", grid->spacing[a], dx_mm);
		if (isnan(grid->spacing[a]) && dx_mm <= 0 && grid->size[a] > 1)
			return error_set(e, "it has no spacing; give one with --dx");
		if (isnan(grid->spacing[a]))
			grid->spacing[a] = dx_mm > 0 ? dx_mm : 1;
		if (fabs(u[0] * v[0] + u[1] * v[1] + u[2] * v[2]) > 1e-3)
			return error_set(e, "its axes are not at right angles; resample it");
	}
	if (strcmp(grid->unit, "m") == 0) {
		for (int a = 0; a < 3; a++) {
			grid->spacing[a] *= 1000;
			grid->origin[a] *= 1000;
		}
		strcpy(grid->unit, "mm");
	}
	return strcmp(grid->unit, "mm") == 0 ? 0 : error_set(e, "its lengths are in %s, not mm", grid->unit);
}

/*
 * 3D Slicer puts segments that overlap in separate layers: the last one that covers a voxel labels it.  Each layer
 * may number its own segments, so layer_of notes, from 1, where a label has been seen.
 */
static int merge_layers(float *labels, size_t nx, size_t layers, size_t *layer_of, struct error *e)
{
	for (size_t x = 0; layers > 1 && x < nx; x++) {
		float merged = 0;

		for (size_t k = 0; k < layers; k++) {
			float label = labels[x * layers + k];

			merged = label != 0 ? label : merged;
			if (!(label >= 1 && label <= LABEL_MAX))
				continue;
			if (layer_of[(int)label] && layer_of[(int)label] != k + 1)
				return error_set(e, "label %d is in two layers; export it as a single label map",
						 (int)label);
			layer_of[(int)label] = k + 1;
		}
		labels[x] = merged;
	}
	return 0;
}

static int read_mask(struct geometry *g, struct nrrd *in, const char *path, double dx_mm, const bool *omit,
		     struct error *e)
{
	struct field mask;

	if (nrrd_next(in, &mask, e) < 0)
		return -1;
	const size_t *n = mask.grid.size, layers = (size_t)mask.components;
	if (check_mask_grid(&mask.grid, dx_mm, e) < 0 ||
	    begin(g, (double[]){ (double)n[0], (double)n[1], (double)n[2] }, 1, e) < 0)
		return error_prefix(e, "%s", path);
	g->grid = mask.grid;

	float *labels = NEW(float, n[0] * layers);
	size_t *layer_of = NEW(size_t, LABEL_MAX + 1);
	int status = 0;
	for (size_t row = 0; status == 0 && row < geometry_rows(g); row++) {
		status = nrrd_read(in, labels, n[0] * layers, e);
		if (status == 0 &&
		    (merge_layers(labels, n[0], layers, layer_of, e) < 0 || add_row(g, row, labels, omit, e) < 0))
			status = error_prefix(e, "%s", path);
	}
	free(labels);
	free(layer_of);
	return status == 0 && g->nodes == 0 ? error_set(e, "%s: no voxel is tissue", path) : status;
}

int geometry_read_mask(struct geometry *g, const char *path, double dx_mm, const bool *omit, struct error *e)
{
	struct nrrd *in = nrrd_open(path, e);
	int status = in ? read_mask(g, in, path, dx_mm, omit, e) : -1;

	nrrd_close(in);
	return status;
}

/* Surface 0 is the ventricle's outside and 3 its inside. */
static bool within_surface(const double shape_mm[3], int surface, const double p[3])
{
	double r = shape_mm[0] - shape_mm[2] * surface / 3, h = shape_mm[1] - shape_mm[2] * surface / 3;
	double across = p[0] * p[0] + p[1] * p[1], down = shape_mm[1] - p[2];

	return across / (r * r) + down * down / (h * h) <= 1;
}

/* The wall is three nested shells of equal thickness; the scar is a ball through it, half way up on the +x side. */
static float ventricle_label(const double shape_mm[3], int surfaces_around, const double p[3])
{
	double radius = shape_mm[0], height = shape_mm[1], wall = shape_mm[2];

	if (surfaces_around == 0 || surfaces_around == 4)
		return 0;
	double scar_x = p[0] - 0.85 * (radius - wall / 2), scar_z = p[2] - height / 2;
	if (scar_x * scar_x + p[1] * p[1] + scar_z * scar_z < 0.16 * radius * radius)
		return LABEL_SCAR;
	return (float)(LABEL_EPI + 1 - surfaces_around);
}

/* From both ends of a row to its middle, passing the surfaces one by one. */
static void ventricle_row(float *labels, size_t half, const double shape_mm[3], double dx_mm, double y_mm, double z_mm)
{
	int surfaces = 0;

	for (size_t x = 0; x <= half; x++) {
		double x_mm = (double)(half - x) * dx_mm;
		const double left[3] = { -x_mm, y_mm, z_mm }, right[3] = { x_mm, y_mm, z_mm };

		while (surfaces < 4 && within_surface(shape_mm, surfaces, left))
			surfaces++;
		labels[x] = ventricle_label(shape_mm, surfaces, left);
		labels[2 * half - x] = ventricle_label(shape_mm, surfaces, right);
	}
}

int geometry_ventricle(struct geometry *g, const double shape_mm[3], double dx_mm, const bool *omit, struct error *e)
{
	double half = floor(shape_mm[0] / dx_mm), up = floor(shape_mm[1] / dx_mm);

	if (!(shape_mm[2] >= dx_mm && shape_mm[2] < fmin(shape_mm[0], shape_mm[1])))
		return error_set(
			e, "--ventricle: the wall must be at least --dx, and less than the radius and the height");
	if (begin(g, (double[]){ 2 * half + 1, 2 * half + 1, up + 1 }, dx_mm, e) < 0)
		return -1;
	g->grid.origin[0] = g->grid.origin[1] = -half * dx_mm;

	size_t n = g->grid.size[0];
	float *labels = alloc(n, sizeof *labels);
	for (size_t row = 0; row < geometry_rows(g); row++) {
		size_t y = row % n, z = row / n;

		ventricle_row(labels, n / 2, shape_mm, dx_mm, ((double)y - half) * dx_mm, (double)z * dx_mm);
		add_row(g, row, labels, omit, e);
	}
	free(labels);
	return g->nodes ? 0 : error_set(e, "--label turns all of the ventricle off");
}

void geometry_free(struct geometry *g)
{
	free(g->runs);
	free(g->row_runs);
}

const struct run *geometry_run(const struct geometry *g, int x, int y, int z)
{
	if ((size_t)y >= g->grid.size[1] || (size_t)z >= g->grid.size[2])
		return NULL;
	size_t row = (size_t)y + g->grid.size[1] * (size_t)z, low = g->row_runs[row], high = g->row_runs[row + 1];

	while (low < high) {
		size_t middle = (low + high) / 2;
		const struct run *r = &g->runs[middle];

		if (x < r->x)
			high = middle;
		else if (x >= r->x + r->count)
			low = middle + 1;
		else
			return r;
	}
	return NULL;
}

int64_t geometry_node(const struct geometry *g, int x, int y, int z)
{
	const struct run *r = geometry_run(g, x, y, z);

	return r ? r->first + (x - r->x) : -1;
}

void geometry_locate(const struct geometry *g, int64_t node, int at[3])
{
	size_t row = 0;

	while (geometry_row_first(g, row + 1) <= node)
		row++;
	const struct run *r = &g->runs[g->row_runs[row]];
	while (r->first + r->count <= node)
		r++;
	at[0] = r->x + (int)(node - r->first);
	at[1] = (int)(row % g->grid.size[1]);
	at[2] = (int)(row / g->grid.size[1]);
}

int geometry_tell_extent(const struct geometry *g, struct error *e)
{
	const size_t *n = g->grid.size;
	const double *first = g->grid.origin;
	struct error cause = *e;
	double last[3];

	grid_place(&g->grid, (double[]){ (double)n[0] - 1, (double)n[1] - 1, (double)n[2] - 1 }, last);
	return error_set(e, "%s; the grid runs from %g,%g,%g to %g,%g,%g mm", cause.text, first[0] + 0.0,
			 first[1] + 0.0, first[2], last[0], last[1], last[2]);
}

uint64_t geometry_fingerprint(const struct geometry *g)
{
	uint64_t hash = hash_bytes(g->is_box, g->row_runs, (geometry_rows(g) + 1) * sizeof *g->row_runs);

	hash = hash_bytes(hash, g->grid.size, sizeof g->grid.size);
	hash = hash_bytes(hash, g->grid.spacing, sizeof g->grid.spacing);
	for (size_t i = 0; i < g->run_count; i++) {
		const int32_t run[] = { g->runs[i].x, g->runs[i].count, g->runs[i].label };

		hash = hash_bytes(hash, run, sizeof run);
	}
	return hash;
}
