#include "report/scene.h"
#include "io/vtk.h"
#include <stdlib.h>

enum { VTK_QUADRATIC_TRIANGLE = 22 };
static const uint8_t cell_types[SHAPE_COUNT] = {
	[SHAPE_TRI6] = VTK_QUADRATIC_TRIANGLE,
	[SHAPE_QUAD4] = VTK_QUAD,
	[SHAPE_TET10] = VTK_QUADRATIC_TETRA,
	[SHAPE_HEX8] = VTK_HEXAHEDRON,
};

double von_mises_mpa(const struct element_view *view)
{
	const double *s = view->stress_mpa;
	double sum = 0;

	for (int i = 0; i < 3; i++)
		sum += (s[i] - s[(i + 1) % 3]) * (s[i] - s[(i + 1) % 3]) / 2 + 3 * s[3 + i] * s[3 + i];
	return sqrt(sum);
}

/* Some doubles of every view, as an array of floats. */
static struct vtk_array view_array(const struct scene *scene, const char *name, size_t offset, int components)
{
	size_t count = scene->problem->mesh.element_count;
	float *data = NEW(float, count *components);

	for (size_t i = 0; i < count; i++)
		for (int k = 0; k < components; k++)
			data[i * components + k] = ((const double *)((const char *)(scene->views + i) + offset))[k];
	return (struct vtk_array){ name, FIELD_F32, components, data };
}
#define VIEW_ARRAY(name, member, components) view_array(scene, name, offsetof(struct element_view, member), components)

int scene_save_vtu(const struct scene *scene, const char *path, struct error *e)
{
	const struct mesh *mesh = &scene->problem->mesh;
	size_t count = mesh->element_count;
	double *xyz = NEW(double, 3 * mesh->node_count), *ids = NEW(double, count), *mises = NEW(double, count);
	int64_t *corners = NEW(int64_t, count * mesh->nodes_per_element), *ends = NEW(int64_t, count);
	uint8_t *types = NEW(uint8_t, count);

	for (size_t i = 0; i < 3 * mesh->node_count; i++)
		xyz[i] = mesh->xyz[i / 3][i % 3] + scene->displacement_mm[i];
	for (size_t i = 0; i < count * mesh->nodes_per_element; i++)
		corners[i] = mesh->element_nodes[i];
	for (size_t i = 0; i < count; i++) {
		ends[i] = (i + 1) * mesh->nodes_per_element;
		types[i] = cell_types[mesh->shape];
		ids[i] = mesh->element_ids[i];
		mises[i] = von_mises_mpa(scene->views + i);
	}
	const struct vtk_array moved = { "displacement", FIELD_F64, 3, scene->displacement_mm };
	const struct vtk_array arrays[] = {
		{ "von_mises", FIELD_F64, 1, mises },
		VIEW_ARRAY("stress", stress_mpa, STRESS_COMPONENTS),
		VIEW_ARRAY("bridge_stress", bridge_stress_mpa, 1),
		VIEW_ARRAY("stretch", stretch, 1),
		VIEW_ARRAY("volume_ratio", volume_ratio, 1),
		VIEW_ARRAY("fibre", fibre, 3),
		{ "element", FIELD_F64, 1, ids },
	};
	int status = vtk_save_mesh(path,
				   &(struct vtk_mesh){ mesh->node_count, FIELD_F64, xyz, count, types, corners, ends,
						       &moved, arrays, 1, COUNT_OF(arrays) },
				   e);

	for (size_t i = 0; i < COUNT_OF(arrays); i++)
		free((void *)arrays[i].data);
	free(xyz);
	free(corners);
	free(ends);
	free(types);
	return status;
}
