#include "mesh/mesh.h"
#include "base/text.h"
#include "io/input.h"
#include "mesh/draft.h"
#include <math.h>
#include <string.h>
#include <strings.h>

enum { MOST_GROUPS_LISTED = 30 };

static int read_draft(struct draft *draft, const char *path, struct error *e)
{
	struct buffer file = { 0 };
	int status = input_slurp(path, &file, e);

	if (!status) {
		char *start = file.size ? file.data : buffer_room(&file, 0), *end = start + file.size;

		*end = '\0';
		start += text_starts(start, "\xef\xbb\xbf") ? 3 : 0;
		if (!memchr(start, '\n', end - start))
			for (char *c = start; (c = strchr(c, '\r'));)
				*c = '\n';
		char first = start[strspn(start, " \t\r\n")];

		if (first == '$')
			status = gmsh_read(draft, path, start, end, e);
		else if (first == '*' && start + strlen(start) == end)
			status = abaqus_read(draft, path, start, e);
		else
			status = error_set(
				e,
				"%s: not a Gmsh or Abaqus mesh, which would start with $MeshFormat or a *KEYWORD, in ASCII or UTF-8",
				path);
	}
	buffer_free(&file);
	return status;
}

static int check_elements(const struct mesh *mesh, struct error *e)
{
	struct box box = mesh_box(mesh);

	if (mesh->dimension == 2 && box.high[2] - box.low[2] > 1e-9 * (box.high[0] - box.low[0]))
		return error_set(
			e,
			"there are no solid elements, and the surface is not in an x-y plane (Gmsh saves only what is in a physical group)");
	for (size_t element = 0; element < mesh->element_count; element++) {
		double first = mesh_point(mesh, element, 0).volume;

		for (int point = 1; point < mesh->points_per_element; point++)
			if (!(mesh_point(mesh, element, point).volume * first > 0))
				return error_set(e, "element %lld is flat or tangled",
						 (long long)mesh->element_ids[element]);
	}
	return 0;
}

int mesh_read(struct mesh *mesh, const char *path, struct error *e)
{
	struct draft draft = { 0 };
	int status = read_draft(&draft, path, e);

	if (!status && (draft_finish(&draft, mesh, e) || check_elements(mesh, e)))
		status = error_prefix(e, "%s", path);
	draft_free(&draft);
	return status;
}

const struct group *mesh_group(const struct mesh *mesh, const char *name, struct error *e)
{
	const struct group *first = mesh->groups.items, *end = first + mesh->groups.count;
	struct buffer names = { 0 };

	for (int exact = 1; exact >= 0; exact--)
		for (const struct group *group = first; group < end; group++)
			if (!(exact ? strcmp : strcasecmp)(group->name, name))
				return group;
	for (const struct group *group = first; group < end; group++)
		if (end - group <= MOST_GROUPS_LISTED)
			buffer_printf(&names, "%s%s", names.size ? ", " : group > first ? "..., " : "", group->name);
	error_set(e, "the mesh has no group \"%s\"; it has %s", name, names.data);
	buffer_free(&names);
	return NULL;
}

struct integration_point mesh_point(const struct mesh *mesh, size_t element, int point)
{
	double xyz[SHAPE_MAX_NODES][3];

	for (int i = 0; i < mesh->nodes_per_element; i++)
		memcpy(xyz[i], mesh->xyz[mesh_nodes_of(mesh, element)[i]], sizeof xyz[i]);
	return shape_point(mesh->shape, point, xyz);
}

struct box mesh_box(const struct mesh *mesh)
{
	struct box box = { { INFINITY, INFINITY, INFINITY }, { -INFINITY, -INFINITY, -INFINITY } };

	for (size_t node = 0; node < mesh->node_count; node++) {
		for (int i = 0; i < 3; i++) {
			box.low[i] = fmin(box.low[i], mesh->xyz[node][i]);
			box.high[i] = fmax(box.high[i], mesh->xyz[node][i]);
		}
	}
	return box;
}

int mesh_long_axis(const struct mesh *mesh)
{
	struct box box = mesh_box(mesh);
	int longest = 0;

	for (int i = 1; i < 3; i++)
		if (box.high[i] - box.low[i] > 1.2 * (box.high[longest] - box.low[longest]))
			longest = i;
	return longest;
}
