#include "plot/view.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "plot/surface.h"

enum { PANEL_GAP = 12, THINNEST_PANEL = 12 };

static double extent(const struct grid *g, int axis)
{
	return (double)g->size[axis] * g->spacing[axis];
}

/* The axis of space that a grid's axis runs most nearly along. */
static int space_axis(const struct grid *g, int axis)
{
	const double *d = g->direction[axis];
	int best = fabs(d[1]) > fabs(d[0]);

	return fabs(d[2]) > fabs(d[best]) ? 2 : best;
}

static bool runs_backwards(const struct grid *g, int axis)
{
	return g->direction[axis][space_axis(g, axis)] < 0;
}

static void settle_camera(struct camera *c, const struct grid *g)
{
	int flat = g->size[2] == 1 ? 2 : g->size[1] == 1 ? 1 : g->size[0] == 1 ? 0 : -1, wanted = c->axis;

	if (c->kind < 0)
		c->kind = flat >= 0 || wanted >= 0 ? VIEW_SLICE : VIEW_ORTHO;
	c->axis = flat >= 0 ? flat : 2;
	for (int axis = 0; axis < 3; axis++)
		if (space_axis(g, axis) == wanted)
			c->axis = axis;
}

static void add_panel(struct view *v, int across, int up, const double index[3], int left, int top)
{
	static const char *const PROJECTIONS[] = {
		[VIEW_MAX] = "maximum", [VIEW_MIN] = "minimum", [VIEW_MEAN] = "mean"
	};
	const struct grid *g = &v->grid;
	struct panel *p = &v->panels[v->panel_count++];
	double place[3];

	*p = (struct panel){ .across = across, .up = up, .depth = 3 - across - up, .left = left, .top = top };
	p->slice = (size_t)index[p->depth];
	p->width = (int)fmax(THINNEST_PANEL, round(extent(g, across) * v->pixels_per_length));
	p->height = (int)fmax(THINNEST_PANEL, round(extent(g, up) * v->pixels_per_length));
	grid_place(g, index, place);

	int normal = space_axis(g, p->depth);
	if (v->camera.kind >= VIEW_MAX)
		snprintf(p->caption, sizeof p->caption, "%s along %c", PROJECTIONS[v->camera.kind], "xyz"[normal]);
	else if (g->size[p->depth] > 1)
		snprintf(p->caption, sizeof p->caption, "%c = %.4g %s", "xyz"[normal], place[normal], g -> unit);
	v->width = left + p->width > v->width ? left + p->width : v->width;
	v->height = top + p->height > v->height ? top + p->height : v->height;
}

static int lay_out_panels(struct view *v, struct error *e)
{
	const struct grid *g = &v->grid;
	double index[3];

	grid_index(g, v->camera.place, index);
	for (int a = 0; a < 3; a++) {
		bool is_cut = v->camera.has_place && (v->camera.kind == VIEW_ORTHO || a == v->camera.axis);

		index[a] = is_cut ? round(index[a]) : floor((double)g->size[a] / 2);
		if (!(index[a] >= 0 && index[a] < (double)g->size[a]))
			return error_set(e, "--at lies outside the field along %c", "xyz"[space_axis(g, a)]);
	}
	if (v->camera.kind != VIEW_ORTHO) {
		int across = v->camera.axis == 0, up = v->camera.axis == 2 ? 1 : 2;

		v->pixels_per_length = v->camera.pixels / fmax(extent(g, across), extent(g, up));
		add_panel(v, across, up, index, 0, CAPTION_PIXELS);
		return 0;
	}
	v->pixels_per_length = v->camera.pixels / (fmax(extent(g, 0), extent(g, 1)) + extent(g, 2));
	add_panel(v, 0, 1, index, 0, CAPTION_PIXELS);
	add_panel(v, 2, 1, index, v->width + PANEL_GAP, CAPTION_PIXELS);
	add_panel(v, 0, 2, index, 0, v->height + PANEL_GAP + CAPTION_PIXELS);
	return 0;
}

int view_open(struct view *v, const struct camera *camera, const struct grid *grid, struct error *e)
{
	*v = (struct view){ .camera = *camera, .grid = *grid };
	for (int a = 0; a < 3; a++)
		if (isnan(grid->spacing[a])) {
			v->grid.spacing[a] = a ? v->grid.spacing[0] : 1;
			if (a == 0)
				strcpy(v->grid.unit, "nodes");
		}
	settle_camera(&v->camera, grid);
	if (v->camera.kind == VIEW_SURFACE)
		v->surface = surface_new(v);
	else if (lay_out_panels(v, e) < 0)
		return -1;

	size_t pixels = (size_t)v->width * (size_t)v->height;
	v->values = NEW(float, pixels);
	v->light = memset(NEW(uint8_t, pixels), FULL_LIGHT, pixels);
	for (size_t i = 0; i < pixels; i++)
		v->values[i] = NAN;
	return 0;
}

void view_close(struct view *v)
{
	surface_free(v->surface);
	free(v->values);
	free(v->light);
}

/* A panel's nodes, by rows from the top. */
struct plane {
	size_t width, height;
	float *values;
};

static float project(enum view_kind kind, const float *first, size_t stride, size_t count)
{
	float least = NAN, most = NAN;
	double sum = 0;
	size_t seen = 0;

	for (size_t i = 0; i < count; i++) {
		float value = first[i * stride];

		if (isnan(value))
			continue;
		least = value >= least ? least : value;
		most = value <= most ? most : value;
		sum += value;
		seen++;
	}
	return kind == VIEW_MAX || !seen ? most : kind == VIEW_MIN ? least : (float)(sum / (double)seen);
}

static struct plane extract(const struct view *v, const struct panel *p, const float *nodes)
{
	const struct grid *g = &v->grid;
	const size_t stride[3] = { 1, g->size[0], g->size[0] * g->size[1] };
	struct plane plane = { g->size[p->across], g->size[p->up], NULL };
	bool leftwards = runs_backwards(g, p->across), downwards = runs_backwards(g, p->up);

	plane.values = NEW(float, plane.width *plane.height);
	for (size_t row = 0; row < plane.height; row++)
		for (size_t column = 0; column < plane.width; column++) {
			size_t i = leftwards ? plane.width - 1 - column : column,
			       j = downwards ? row : plane.height - 1 - row;
			const float *line = nodes + i * stride[p->across] + j * stride[p->up];

			plane.values[row * plane.width + column] =
				v->camera.kind >= VIEW_MAX
					? project(v->camera.kind, line, stride[p->depth], g->size[p->depth])
					: line[p->slice * stride[p->depth]];
		}
	return plane;
}

/* The mean of the nodes within reach of a point, the nearer weighing more; with a reach of one it is bilinear. */
static float blend(const struct plane *p, double x, double y, double reach_x, double reach_y)
{
	size_t left = (size_t)fmax(0, ceil(x - reach_x)), top = (size_t)fmax(0, ceil(y - reach_y));
	double sum = 0, weights = 0;

	for (size_t j = top; j < p->height && (double)j < y + reach_y; j++)
		for (size_t i = left; i < p->width && (double)i < x + reach_x; i++) {
			double weight = (reach_x - fabs((double)i - x)) * (reach_y - fabs((double)j - y));
			float value = p->values[j * p->width + i];

			sum += isnan(value) ? 0 : weight * value;
			weights += isnan(value) ? 0 : weight;
		}
	return weights > 0 ? (float)(sum / weights) : NAN;
}

static void resample(struct view *v, const struct panel *p, const struct plane *plane, bool are_labels)
{
	double step_x = (double)plane->width / p->width, step_y = (double)plane->height / p->height;
	bool shrinks = step_x > 1 || step_y > 1; /* then thin lines must not fall between the pixels */

	for (int row = 0; row < p->height; row++)
		for (int column = 0; column < p->width; column++) {
			double x = (column + 0.5) * step_x, y = (row + 0.5) * step_y;
			float value = plane->values[(size_t)y * plane->width + (size_t)x];

			if (!are_labels && (shrinks || !isnan(value)))
				value = blend(plane, x - 0.5, y - 0.5, fmax(1, step_x), fmax(1, step_y));
			v->values[(size_t)(p->top + row) * v->width + p->left + column] = value;
		}
}

void view_look(struct view *v, const float *nodes, bool are_labels)
{
	if (v->surface)
		surface_look(v->surface, v, nodes, are_labels);
	for (int i = 0; i < v->panel_count; i++) {
		struct plane plane = extract(v, &v->panels[i], nodes);

		resample(v, &v->panels[i], &plane, are_labels);
		free(plane.values);
	}
}
