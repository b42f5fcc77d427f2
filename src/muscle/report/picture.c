#include "base/map.h"
#include "io/svg.h"
#include "report/scene.h"
#include <stdlib.h>

enum { MAX_FACE_NODES = 6 };
enum { DRAWING_PX = 900, TALLEST_PX = 600, MARGIN_PX = 30, TITLE_PX = 30, LEGEND_PX = 110, BAR_PX = 160 };

/* Each face's nodes, in order around it. */
static const struct {
	int count, nodes;
	int face[6][MAX_FACE_NODES];
} outlines[SHAPE_COUNT] = {
	[SHAPE_TRI6] = { 1, 6, { { 0, 3, 1, 4, 2, 5 } } },
	[SHAPE_QUAD4] = { 1, 4, { { 0, 1, 2, 3 } } },
	[SHAPE_TET10] = { 4,
			  6,
			  { { 0, 4, 1, 5, 2, 6 }, { 0, 4, 1, 8, 3, 7 }, { 1, 5, 2, 9, 3, 8 }, { 2, 6, 0, 7, 3, 9 } } },
	[SHAPE_HEX8] = { 6,
			 4,
			 { { 0, 1, 2, 3 },
			   { 4, 5, 6, 7 },
			   { 0, 1, 5, 4 },
			   { 1, 2, 6, 5 },
			   { 2, 3, 7, 6 },
			   { 3, 0, 4, 7 } } },
};

struct face {
	int32_t nodes[MAX_FACE_NODES], element, sharers;
	double nearness;
};
typedef ARRAY(struct face) face_list;

struct camera {
	const struct scene *scene;
	double axes[3][3]; /* right, down and towards the viewer */
	double low[2], px_per_mm;
};

/* The long axis lies across the page; a solid is turned a little, to show its depth. */
static struct camera camera_for(const struct scene *scene)
{
	const struct mesh *mesh = &scene->problem->mesh;
	int along = mesh->dimension == 2 ? 0 : mesh_long_axis(mesh);
	double yaw = mesh->dimension == 2 ? 0 : 0.4, pitch = 0.75 * yaw;
	const double turned[3][3] = { { cos(yaw), 0, -sin(yaw) },
				      { sin(pitch) * sin(yaw), -cos(pitch), sin(pitch) * cos(yaw) },
				      { cos(pitch) * sin(yaw), sin(pitch), cos(pitch) * cos(yaw) } };
	struct camera camera = { .scene = scene, .low = { INFINITY, INFINITY } };

	for (int n = 0; n < 9; n++)
		camera.axes[n / 3][(along + n) % 3] = turned[n / 3][n % 3];
	return camera;
}

static double seen_mm(const struct camera *camera, size_t node, bool deformed, int axis)
{
	const struct scene *scene = camera->scene;
	double sum = 0;

	for (int i = 0; i < 3; i++)
		sum += camera->axes[axis][i] *
		       (scene->problem->mesh.xyz[node][i] + deformed * scene->displacement_mm[3 * node + i]);
	return sum;
}

static void fit_page(struct camera *camera, double size_px[2])
{
	double high[2] = { -INFINITY, -INFINITY };

	for (size_t node = 0; node < camera->scene->problem->mesh.node_count; node++) {
		for (int n = 0; n < 4; n++) {
			camera->low[n % 2] = fmin(camera->low[n % 2], seen_mm(camera, node, n / 2, n % 2));
			high[n % 2] = fmax(high[n % 2], seen_mm(camera, node, n / 2, n % 2));
		}
	}
	camera->px_per_mm = fmin(DRAWING_PX / (high[0] - camera->low[0]), TALLEST_PX / (high[1] - camera->low[1]));
	for (int i = 0; i < 2; i++)
		size_px[i] = fmax(camera->px_per_mm * (high[i] - camera->low[i]), BAR_PX);
}

static int compare_nodes(const void *a, const void *b)
{
	return *(const int32_t *)a - *(const int32_t *)b;
}

static int compare_faces(const void *a, const void *b)
{
	const struct face *x = a, *y = b;

	return x->nearness != y->nearness ? (x->nearness > y->nearness) - (x->nearness < y->nearness)
					  : x->element - y->element;
}

static int compare_reals(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The faces that belong to one element only, the furthest first. */
static face_list surface_of(const struct camera *camera)
{
	const struct mesh *mesh = &camera->scene->problem->mesh;
	int per_element = outlines[mesh->shape].count;
	face_list faces = { 0 };
	struct map known = { 0 };
	size_t kept = 0;

	for (size_t n = 0; n < mesh->element_count * per_element; n++) {
		struct face face = { .element = n / per_element }, key;

		for (int i = 0; i < outlines[mesh->shape].nodes; i++) {
			face.nodes[i] =
				mesh_nodes_of(mesh, face.element)[outlines[mesh->shape].face[n % per_element][i]];
			face.nearness += seen_mm(camera, face.nodes[i], true, 2);
		}
		key = face;
		qsort(key.nodes, MAX_FACE_NODES, sizeof *key.nodes, compare_nodes);
		size_t number = map_add(&known, key.nodes, sizeof key.nodes);

		if (number == faces.count)
			PUSH(&faces, face);
		faces.items[number].sharers++;
	}
	for (size_t i = 0; i < faces.count; i++)
		if (faces.items[i].sharers == 1)
			faces.items[kept++] = faces.items[i];
	faces.count = kept;
	qsort(faces.items, faces.count, sizeof *faces.items, compare_faces);
	map_free(&known);
	return faces;
}

/* The top of the colour scale leaves out the few hot spots that would make all else look alike. */
static double scale_top_mpa(const struct scene *scene)
{
	size_t count = scene->problem->mesh.element_count;
	double *stress_mpa = NEW(double, count);

	for (size_t i = 0; i < count; i++)
		stress_mpa[i] = von_mises_mpa(scene->views + i);
	qsort(stress_mpa, count, sizeof *stress_mpa, compare_reals);
	double top_mpa = stress_mpa[count - 1 - count / 50];

	free(stress_mpa);
	return fmax(top_mpa, 1e-9);
}

static void draw_face(FILE *svg, const struct camera *camera, const struct face *face, bool deformed,
		      struct svg_style style)
{
	int count = outlines[camera->scene->problem->mesh.shape].nodes;
	double xy[2 * MAX_FACE_NODES];

	for (int n = 0; n < 2 * count; n++)
		xy[n] = MARGIN_PX + n % 2 * TITLE_PX +
			camera->px_per_mm * (seen_mm(camera, face->nodes[n / 2], deformed, n % 2) - camera->low[n % 2]);
	svg_path(svg, xy, count, style);
}

void scene_draw(const struct scene *scene, FILE *svg)
{
	struct camera camera = camera_for(scene);
	face_list faces = surface_of(&camera);
	double size_px[2], top_mpa = scale_top_mpa(scene);
	char title[80];

	fit_page(&camera, size_px);
	snprintf(title, sizeof title, "t = %g s; grey is the shape at rest", scene->t_s);
	svg_begin(svg, size_px[0] + 2 * MARGIN_PX + LEGEND_PX, size_px[1] + 2 * MARGIN_PX + TITLE_PX, title);
	svg_text(svg, MARGIN_PX, MARGIN_PX, 14, SVG_START, title);
	for (size_t i = 0; i < faces.count; i++)
		draw_face(svg, &camera, faces.items + i, false, (struct svg_style){ SVG_FAINT, SVG_FAINT, 0.6 });
	for (size_t i = 0; i < faces.count; i++) {
		uint32_t colour =
			colour_at(COLOUR_OCEAN, von_mises_mpa(scene->views + faces.items[i].element) / top_mpa);

		draw_face(svg, &camera, faces.items + i, true, (struct svg_style){ colour, SVG_INK, 0.3 });
	}
	svg_colour_bar(svg, size_px[0] + 2 * MARGIN_PX, MARGIN_PX + TITLE_PX, size_px[1], COLOUR_OCEAN,
		       (struct svg_axis){ 0, top_mpa, "von Mises stress (MPa)", false });
	svg_end(svg);
	free(faces.items);
}
