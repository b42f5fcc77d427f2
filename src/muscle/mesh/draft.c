#include "mesh/draft.h"
#include <stdlib.h>
#include <string.h>

int draft_add_node(struct draft *draft, int64_t id, struct draft_node node, struct error *e)
{
	if (map_add(&draft->node_ids, &id, sizeof id) < draft->nodes.count)
		return error_set(e, "node %lld is given twice", (long long)id);
	PUSH(&draft->nodes, node);
	return 0;
}

int draft_add_cell(struct draft *draft, const struct draft_cell *cell, struct error *e)
{
	if (map_add(&draft->cell_ids, &cell->id, sizeof cell->id) < draft->cells.count)
		return error_set(e, "element %lld is given twice", (long long)cell->id);
	PUSH(&draft->cells, *cell);
	return 0;
}

size_t draft_add_group(struct draft *draft, const char *name)
{
	PUSH(&draft->groups, (struct draft_group){ .name = alloc_text(name) });
	return draft->groups.count - 1;
}

void draft_free(struct draft *draft)
{
	for (size_t i = 0; i < draft->groups.count; i++) {
		free(draft->groups.items[i].name);
		free(draft->groups.items[i].cells.items);
		free(draft->groups.items[i].nodes.items);
	}
	map_free(&draft->node_ids);
	map_free(&draft->cell_ids);
	free(draft->nodes.items);
	free(draft->cells.items);
	free(draft->groups.items);
}

static int ids_to_places(const struct map *ids, int64_t *list, size_t count, const char *what, struct error *e)
{
	for (size_t i = 0; i < count; i++) {
		ptrdiff_t place = map_find(ids, list + i, sizeof *list);

		if (place < 0)
			return error_set(e, "there is no %s %lld", what, (long long)list[i]);
		list[i] = place;
	}
	return 0;
}

static int resolve_ids(struct draft *draft, struct error *e)
{
	for (struct draft_cell *cell = draft->cells.items; cell < draft->cells.items + draft->cells.count; cell++)
		if (ids_to_places(&draft->node_ids, cell->nodes, shape_facts[cell->shape].nodes, "node", e))
			return error_prefix(e, "element %lld", (long long)cell->id);
	for (size_t i = 0; i < draft->groups.count; i++) {
		struct draft_group *group = draft->groups.items + i;

		if (ids_to_places(&draft->node_ids, group->nodes.items, group->nodes.count, "node", e) ||
		    ids_to_places(&draft->cell_ids, group->cells.items, group->cells.count, "element", e))
			return error_prefix(e, "group %s", group->name);
	}
	return 0;
}

/* The shape that most of the body has, if the rest can be made to match it. */
static int choose_shape(const struct draft *draft, enum shape *chosen, struct error *e)
{
	size_t count[SHAPE_COUNT] = { 0 };
	enum shape top = SHAPE_POINT;

	for (size_t i = 0; i < draft->cells.count; i++)
		count[draft->cells.items[i].shape]++;
	for (enum shape shape = 0; shape < SHAPE_COUNT; shape++)
		top = count[shape] ? shape : top;
	if (shape_facts[top].dimension < 2)
		return error_set(e,
				 "there are no solid or plane elements (Gmsh saves only what is in a physical group)");
	for (enum shape shape = 0; shape < top; shape++) {
		bool collapses = shape == SHAPE_WEDGE6 ||
				 (shape == SHAPE_TRI3 && top == SHAPE_QUAD4 && 3 * count[shape] <= count[top]);

		if (count[shape] && shape_facts[shape].dimension == shape_facts[top].dimension && !collapses)
			return error_set(e, "%zu %s cannot be joined to %zu %s: mesh the body with one kind",
					 count[shape], shape_facts[shape].name, count[top], shape_facts[top].name);
	}
	if (top == SHAPE_WEDGE6)
		return error_set(e, "a body of wedges alone would lock: mesh it with hexahedra or tetrahedra");
	*chosen = top;
	return 0;
}

/* A list of nodes takes in the edges between them, unless the group has faces or lines that say it better. */
static void list_edges_between(const struct draft *draft, struct draft_group *group, const struct map *edges,
			       size_t corner_count)
{
	if (!group->nodes.count ||
	    (group->cells.count && draft->cells.items[group->cells.items[0]].shape < draft->body_shape))
		return;
	bool *listed = NEW(bool, corner_count);

	for (size_t i = 0; i < group->nodes.count; i++)
		listed[group->nodes.items[i]] = true;
	for (size_t i = 0; i < edges->count; i++) {
		int64_t edge[2];

		memcpy(edge, map_key(edges, i), sizeof edge);
		if (listed[edge[0]] && listed[edge[1]])
			PUSH(&group->nodes, corner_count + i);
	}
	free(listed);
}

static void add_edge_nodes(struct draft *draft)
{
	struct map edges = { 0 };
	size_t corner_count = draft->nodes.count;

	for (struct draft_cell *cell = draft->cells.items; cell < draft->cells.items + draft->cells.count; cell++) {
		if (cell->shape != SHAPE_LINE2 && cell->shape != SHAPE_TRI3 && cell->shape != SHAPE_TET4)
			continue;
		int corners = shape_facts[cell->shape++].nodes; /* each is followed by its quadratic kin */

		for (int node = corners; node < shape_facts[cell->shape].nodes; node++) {
			int64_t a = cell->nodes[simplex_edges[node - corners][0]],
				b = cell->nodes[simplex_edges[node - corners][1]];
			const int64_t edge[2] = { a < b ? a : b, a < b ? b : a };
			struct draft_node middle;

			cell->nodes[node] = corner_count + map_add(&edges, edge, sizeof edge);
			for (int i = 0; i < 3; i++)
				middle.xyz[i] = (draft->nodes.items[a].xyz[i] + draft->nodes.items[b].xyz[i]) / 2;
			if ((size_t)cell->nodes[node] == draft->nodes.count)
				PUSH(&draft->nodes, middle);
		}
	}
	for (size_t i = 0; i < draft->groups.count; i++)
		list_edges_between(draft, draft->groups.items + i, &edges, corner_count);
	map_free(&edges);
}

/* For each cell, its element or -1.  Gmsh 2.2 repeats a cell for each group that it is in. */
static int32_t *take_elements(const struct draft *draft, struct mesh *mesh)
{
	static const int wedge_as_hexahedron[] = { 0, 1, 2, 2, 3, 4, 5, 5 };
	int32_t *element_of = NEW(int32_t, draft->cells.count);
	struct map seen = { 0 };

	mesh->element_nodes = NEW(int32_t, draft->cells.count * mesh->nodes_per_element);
	mesh->element_ids = NEW(int64_t, draft->cells.count);
	for (size_t i = 0; i < draft->cells.count; i++) {
		const struct draft_cell *cell = draft->cells.items + i;
		int32_t *nodes = mesh->element_nodes + mesh->element_count * mesh->nodes_per_element;

		element_of[i] = -1;
		if (shape_facts[cell->shape].dimension < mesh->dimension)
			continue;
		for (int k = 0; k < mesh->nodes_per_element; k++)
			nodes[k] = cell->nodes[cell->shape == mesh->shape ? k : wedge_as_hexahedron[k]];
		element_of[i] = map_add(&seen, nodes, mesh->nodes_per_element * sizeof *nodes);
		if (seen.count > mesh->element_count)
			mesh->element_ids[mesh->element_count++] = cell->id;
	}
	map_free(&seen);
	return element_of;
}

/* For each node, its number among those that the elements use, or -1. */
static int32_t *take_nodes(const struct draft *draft, struct mesh *mesh)
{
	int32_t *node_of = NEW(int32_t, draft->nodes.count);
	size_t corners = mesh->element_count * mesh->nodes_per_element;

	memset(node_of, -1, draft->nodes.count * sizeof *node_of);
	mesh->xyz = alloc(draft->nodes.count, sizeof *mesh->xyz);
	for (int32_t *node = mesh->element_nodes; node < mesh->element_nodes + corners; node++) {
		if (node_of[*node] < 0) {
			memcpy(mesh->xyz[mesh->node_count], draft->nodes.items[*node].xyz, sizeof *mesh->xyz);
			node_of[*node] = mesh->node_count++;
		}
		*node = node_of[*node];
	}
	return node_of;
}

static void list_once(index_list *list, bool *listed, int32_t index)
{
	if (index >= 0 && !listed[index]) {
		listed[index] = true;
		PUSH(list, index);
	}
}

/* Where a name has both a list of nodes and solid elements, as Abaqus allows, the list says which nodes are meant. */
static void take_group(const struct draft *draft, const struct draft_group *from, const int32_t *element_of,
		       const int32_t *node_of, struct mesh *mesh)
{
	struct group group = { .name = alloc_text(from->name) };
	bool *node_listed = NEW(bool, mesh->node_count), *element_listed = NEW(bool, mesh->element_count);

	for (size_t i = 0; i < from->nodes.count; i++)
		list_once(&group.nodes, node_listed, node_of[from->nodes.items[i]]);
	for (size_t i = 0; i < from->cells.count; i++) {
		const struct draft_cell *cell = draft->cells.items + from->cells.items[i];
		int32_t element = element_of[from->cells.items[i]];

		list_once(&group.elements, element_listed, element);
		for (int k = 0; k < shape_facts[cell->shape].nodes && (element < 0 || !from->nodes.count); k++)
			list_once(&group.nodes, node_listed, node_of[cell->nodes[k]]);
	}
	PUSH(&mesh->groups, group);
	free(node_listed);
	free(element_listed);
}

int draft_finish(struct draft *draft, struct mesh *mesh, struct error *e)
{
	*mesh = (struct mesh){ 0 };
	if (choose_shape(draft, &mesh->shape, e) || resolve_ids(draft, e))
		return -1;
	if (!shape_facts[mesh->shape].points) {
		draft->body_shape = ++mesh->shape;
		add_edge_nodes(draft);
	}
	mesh->dimension = shape_facts[mesh->shape].dimension;
	mesh->nodes_per_element = shape_facts[mesh->shape].nodes;
	mesh->points_per_element = shape_facts[mesh->shape].points;
	int32_t *element_of = take_elements(draft, mesh), *node_of = take_nodes(draft, mesh);
	size_t all = draft_add_group(draft, "all");

	for (size_t i = 0; i < draft->cells.count; i++)
		PUSH(&draft->groups.items[all].cells, i);
	for (size_t i = 0; i < draft->groups.count; i++)
		take_group(draft, draft->groups.items + i, element_of, node_of, mesh);
	free(element_of);
	free(node_of);
	return 0;
}
