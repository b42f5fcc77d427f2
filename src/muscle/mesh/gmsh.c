/* Gmsh's MSH format, versions 2.2 and 4.1, as text or binary. */
#include "base/text.h"
#include "mesh/draft.h"
#include "mesh/scanner.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_SIZE = 512 };

struct gmsh {
	struct scanner s;
	struct draft *draft;
	int version; /* 2 or 4 */
	bool binary;
	struct map physicals, entities; /* by dimension and tag */
	ARRAY(size_t) group_of_physical;
	ARRAY(id_list) groups_of_entity;
};

static void fail_if(struct gmsh *g, int status, const struct error *why)
{
	if (status)
		scan_fail(&g->s, "%s", why->text);
}

/* Groups of one name are one group.  One without a name gets that which Gmsh gives it on export. */
static size_t physical_group(struct gmsh *g, int64_t dimension, int64_t tag, const char *name)
{
	static const char *const kinds[] = { "Point", "Line", "Surface", "Volume" };
	const int64_t key[] = { dimension, tag };
	size_t physical = map_add(&g->physicals, key, sizeof key), group = 0;
	char made_up[64];

	if (physical == g->group_of_physical.count) {
		snprintf(made_up, sizeof made_up, "Physical%s%lld", kinds[dimension & 3], (long long)tag);
		name = name ? name : made_up;
		while (group < g->draft->groups.count && strcmp(g->draft->groups.items[group].name, name))
			group++;
		PUSH(&g->group_of_physical, group < g->draft->groups.count ? group : draft_add_group(g->draft, name));
	}
	return g->group_of_physical.items[physical];
}

static void read_format(struct gmsh *g)
{
	double version = scan_real(&g->s);

	g->version = version >= 2 && version < 3 ? 2 : version == 4.1 ? 4 : 0;
	if (!g->version)
		scan_fail(&g->s, "this is MSH %g; save it as version 4.1 or 2.2", version);
	g->binary = scan_int(&g->s);
	int64_t word_size = scan_int(&g->s);

	scan_skip_line(&g->s);
	g->s.binary = g->binary;
	if (g->binary && (word_size != 8 || scan_int(&g->s) != 1))
		scan_fail(&g->s, "this binary file is from another kind of machine; save it as ASCII");
}

static void read_names(struct gmsh *g)
{
	for (int64_t left = scan_count(&g->s, scan_int(&g->s)); left && !g->s.failed; left--) {
		int64_t dimension = scan_int(&g->s), tag = scan_int(&g->s);
		char line[LINE_SIZE], *name = line;

		scan_line(&g->s, line, sizeof line);
		name += *name == '"';
		physical_group(g, dimension, tag, strsep(&name, "\""));
	}
}

static void read_entity(struct gmsh *g, int dimension)
{
	const int64_t key[] = { dimension, scan_int(&g->s) };
	size_t entity = map_add(&g->entities, key, sizeof key);

	if (entity == g->groups_of_entity.count)
		PUSH(&g->groups_of_entity, (id_list){ 0 });
	for (int i = 0; i < (dimension ? 6 : 3); i++)
		scan_real(&g->s);
	for (int64_t left = scan_count(&g->s, scan_size(&g->s)); left && !g->s.failed; left--) {
		int64_t tag = scan_int(&g->s); /* its sign is an orientation */

		PUSH(g->groups_of_entity.items + entity,
		     physical_group(g, dimension, tag < 0 && tag > INT64_MIN ? -tag : tag, NULL));
	}
	for (int64_t left = dimension ? scan_count(&g->s, scan_size(&g->s)) : 0; left && !g->s.failed; left--)
		scan_int(&g->s);
}

static void read_entities(struct gmsh *g)
{
	int64_t count[4];

	g->s.binary = g->binary;
	for (int dimension = 0; dimension < 4; dimension++)
		count[dimension] = scan_count(&g->s, scan_size(&g->s));
	for (int dimension = 0; dimension < 4; dimension++)
		for (int64_t i = 0; i < count[dimension] && !g->s.failed; i++)
			read_entity(g, dimension);
}

/* How many nodes or elements follow (version 2), or how many blocks of them (version 4). */
static int64_t read_section_count(struct gmsh *g)
{
	g->s.binary = g->binary && g->version == 4;
	int64_t count = scan_count(&g->s, scan_size(&g->s));

	for (int i = 0; g->version == 4 && i < 3; i++)
		scan_size(&g->s);
	if (g->binary && g->version == 2 && !g->s.failed)
		scan_skip_line(&g->s);
	g->s.binary = g->binary;
	return count;
}

static void read_node(struct gmsh *g, int64_t id, int parameters)
{
	struct draft_node node;
	struct error why;

	for (int i = 0; i < 3; i++)
		node.xyz[i] = scan_real(&g->s);
	for (int i = 0; i < parameters; i++)
		scan_real(&g->s);
	fail_if(g, draft_add_node(g->draft, id, node, &why), &why);
}

static void read_node_block(struct gmsh *g)
{
	int dimension = scan_int(&g->s) & 3;
	id_list ids = { 0 };

	scan_int(&g->s);
	bool parametric = scan_int(&g->s);

	for (int64_t left = scan_count(&g->s, scan_size(&g->s)); left && !g->s.failed; left--)
		PUSH(&ids, scan_size(&g->s));
	for (size_t i = 0; i < ids.count && !g->s.failed; i++)
		read_node(g, ids.items[i], parametric ? dimension : 0);
	free(ids.items);
}

static void read_nodes(struct gmsh *g)
{
	for (int64_t left = read_section_count(g); left && !g->s.failed; left--) {
		if (g->version == 4)
			read_node_block(g);
		else
			read_node(g, scan_int(&g->s), 0);
	}
}

static enum shape shape_of_type(struct gmsh *g, int64_t type)
{
	static const int types[SHAPE_COUNT] = {
		[SHAPE_POINT] = 15, [SHAPE_LINE2] = 1, [SHAPE_LINE3] = 8,  [SHAPE_TRI3] = 2,   [SHAPE_TRI6] = 9,
		[SHAPE_QUAD4] = 3,  [SHAPE_TET4] = 4,  [SHAPE_TET10] = 11, [SHAPE_WEDGE6] = 6, [SHAPE_HEX8] = 5
	};

	for (enum shape shape = 0; shape < SHAPE_COUNT; shape++)
		if (types[shape] == type)
			return shape;
	scan_fail(
		&g->s,
		"element type %lld (%s) is not supported: use linear quadrilaterals or hexahedra, or linear or quadratic triangles or tetrahedra",
		(long long)type, type == 7 ? "a pyramid" : "of higher order");
	return SHAPE_POINT;
}

static void read_cell(struct gmsh *g, int64_t id, enum shape shape)
{
	struct draft_cell cell = { .id = id, .shape = shape };
	struct error why;

	for (int i = 0; i < shape_facts[shape].nodes; i++) /* Gmsh has a tetrahedron's last two edges the other way */
		cell.nodes[i < 8 ? i : 17 - i] = g->version == 4 ? scan_size(&g->s) : scan_int(&g->s);
	fail_if(g, draft_add_cell(g->draft, &cell, &why), &why);
}

static void read_cell_block(struct gmsh *g)
{
	int64_t key[2];

	key[0] = scan_int(&g->s);
	key[1] = scan_int(&g->s);
	ptrdiff_t entity = map_find(&g->entities, key, sizeof key);
	id_list groups = entity < 0 ? (id_list){ 0 } : g->groups_of_entity.items[entity];
	enum shape shape = shape_of_type(g, scan_int(&g->s));

	for (int64_t left = scan_count(&g->s, scan_size(&g->s)); left && !g->s.failed; left--) {
		int64_t id = scan_size(&g->s);

		read_cell(g, id, shape);
		for (size_t i = 0; i < groups.count; i++)
			PUSH(&g->draft->groups.items[groups.items[i]].cells, id);
	}
}

/* Version 2: the first tag is the physical group. */
static void read_tagged_cell(struct gmsh *g, int64_t id, enum shape shape, int64_t tag_count)
{
	for (int64_t i = 0; i < tag_count && !g->s.failed; i++) {
		int64_t tag = scan_int(&g->s);

		if (i == 0 && tag) {
			size_t group = physical_group(g, shape_facts[shape].dimension, tag, NULL);

			PUSH(&g->draft->groups.items[group].cells, id);
		}
	}
	read_cell(g, id, shape);
}

/* Version 2: one element as text, or in binary a run of one type.  Returns how many. */
static int64_t read_cell_run(struct gmsh *g)
{
	int64_t id = g->binary ? 0 : scan_int(&g->s);
	enum shape shape = shape_of_type(g, scan_int(&g->s));
	int64_t count = g->binary ? scan_count(&g->s, scan_int(&g->s)) : 1,
		tag_count = scan_count(&g->s, scan_int(&g->s));

	for (int64_t i = 0; i < count && !g->s.failed; i++)
		read_tagged_cell(g, g->binary ? scan_int(&g->s) : id, shape, tag_count);
	return count;
}

static void read_elements(struct gmsh *g)
{
	for (int64_t left = read_section_count(g); left > 0 && !g->s.failed;) {
		if (g->version == 4)
			read_cell_block(g);
		left -= g->version == 4 ? 1 : read_cell_run(g);
	}
}

static void read_section(struct gmsh *g, const char *name)
{
	static const struct {
		const char *name;
		void (*read)(struct gmsh *);
	} sections[] = { { "MeshFormat", read_format },
			 { "PhysicalNames", read_names },
			 { "Entities", read_entities },
			 { "Nodes", read_nodes },
			 { "Elements", read_elements } };
	char ending[LINE_SIZE + 4], line[LINE_SIZE];
	size_t i = 0;

	snprintf(ending, sizeof ending, "$End%s", name);
	while (i < COUNT_OF(sections) && strcmp(sections[i].name, name))
		i++;
	if (!strcmp(name, "PartitionedEntities"))
		scan_fail(&g->s, "the mesh is partitioned; save it whole");
	if (i == COUNT_OF(sections)) {
		const char *found = memmem(g->s.at, g->s.end - g->s.at, ending, strlen(ending));

		g->s.at = found ? found : g->s.end;
	} else if (i && !g->version) {
		scan_fail(&g->s, "$MeshFormat must come first");
	} else {
		sections[i].read(g);
	}
	g->s.binary = false;
	scan_line(&g->s, line, sizeof line);
	if (strcmp(line, ending))
		scan_fail(&g->s, "expected %s%s", ending, *line ? "" : ": the file is cut short");
}

int gmsh_read(struct draft *draft, const char *path, const char *text, const char *end, struct error *e)
{
	struct gmsh g = { .s = { .path = path, .start = text, .at = text, .end = end, .e = e }, .draft = draft };
	char line[LINE_SIZE];

	while (!g.s.failed && g.s.at < end) {
		scan_line(&g.s, line, sizeof line);
		if (*line == '$')
			read_section(&g, line + 1);
	}
	for (size_t i = 0; i < g.groups_of_entity.count; i++)
		free(g.groups_of_entity.items[i].items);
	free(g.groups_of_entity.items);
	free(g.group_of_physical.items);
	map_free(&g.physicals);
	map_free(&g.entities);
	return g.s.failed ? -1 : 0;
}
