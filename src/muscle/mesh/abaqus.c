/* The mesh in an Abaqus input file: flat, or one instance of one part.  Steps, materials and loads are passed over. */
#include "base/text.h"
#include "io/input.h"
#include "mesh/draft.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_INCLUDE_DEPTH = 8 };

typedef ARRAY(char *) field_list;

struct abaqus {
	struct draft *draft;
	int (*take_data)(struct abaqus *, struct error *e); /* for the lines under the last keyword; NULL skips them */
	field_list fields;
	int depth;

	ptrdiff_t group; /* that the data go into, or -1 */
	bool of_nodes, numbers_are_mesh;
	struct draft_cell cell;
	int cell_fields; /* read so far: an element may go on over lines */

	int parts, instances, instance_lines;
	bool in_assembly;     /* and outside the instance */
	size_t part_groups;   /* the groups before this one belong to the part */
	double placement[10]; /* a shift; two points of an axis, and degrees about it */
};

static int read_lines(struct abaqus *, const char *path, char *text, struct error *e);

static char *unquote(char *text)
{
	text = text_trim(text);
	text += *text == '"';
	return strsep(&text, "\"");
}

/* The value of a keyword's parameter; "" if it has none, NULL if it is absent. */
static const char *parameter(const struct abaqus *a, const char *name)
{
	for (size_t i = 1; i < a->fields.count; i++) {
		char *field = a->fields.items[i], *rest = field + strlen(name);

		if (strncasecmp(field, name, strlen(name)))
			continue;
		rest += strspn(rest, " \t");
		if (!*rest || *rest == '=')
			return unquote(rest + !!*rest);
	}
	return NULL;
}

static ptrdiff_t find_group(const struct abaqus *a, const char *name)
{
	for (size_t i = 0; i < a->draft->groups.count; i++)
		if (!strcasecmp(a->draft->groups.items[i].name, name))
			return i;
	return -1;
}

/* A set of the assembly takes its name from a set of the part, which becomes part.NAME. */
static ptrdiff_t open_group(struct abaqus *a, const char *name)
{
	ptrdiff_t group = name ? find_group(a, name) : -1;

	if (group >= 0 && (size_t)group < a->part_groups) {
		char **old = &a->draft->groups.items[group].name;

		free(*old);
		*old = alloc_printf("part.%s", name);
		group = -1;
	}
	return group < 0 && name ? (ptrdiff_t)draft_add_group(a->draft, name) : group;
}

static id_list *members(const struct abaqus *a, ptrdiff_t group)
{
	return a->of_nodes ? &a->draft->groups.items[group].nodes : &a->draft->groups.items[group].cells;
}

static int take_id(const struct abaqus *a, size_t field, int64_t *id, struct error *e)
{
	if (!parse_integer(a->fields.items[field], id) || *id < 0)
		return error_set(e, "\"%s\" is not the number of a node or element", a->fields.items[field]);
	return 0;
}

/* An empty field is 0, and Fortran's exponent letter is allowed. */
static int take_reals(const struct abaqus *a, size_t first, double *values, size_t most, struct error *e)
{
	for (size_t i = 0; i < most && first + i < a->fields.count; i++) {
		char *field = a->fields.items[first + i], *exponent = strpbrk(field, "dD");

		if (exponent)
			*exponent = 'e';
		if (*field && !parse_real(field, values + i))
			return error_set(e, "\"%s\" is not a number", field);
	}
	return 0;
}

static int take_node(struct abaqus *a, struct error *e)
{
	struct draft_node node = { 0 };
	int64_t id;

	if (take_id(a, 0, &id, e) || take_reals(a, 1, node.xyz, 3, e))
		return -1;
	if (a->group >= 0)
		PUSH(members(a, a->group), id);
	return draft_add_node(a->draft, id, node, e);
}

static int take_element(struct abaqus *a, struct error *e)
{
	int nodes = shape_facts[a->cell.shape].nodes;

	for (size_t i = 0; i < a->fields.count; i++, a->cell_fields++) {
		if (a->cell_fields > nodes)
			return error_set(e, "element %lld should have %d nodes", (long long)a->cell.id, nodes);
		if (take_id(a, i, a->cell_fields ? a->cell.nodes + a->cell_fields - 1 : &a->cell.id, e))
			return -1;
	}
	if (a->cell_fields <= nodes)
		return 0;
	a->cell_fields = 0;
	if (a->group >= 0)
		PUSH(members(a, a->group), a->cell.id);
	return draft_add_cell(a->draft, &a->cell, e);
}

/* Like Abaqus, it passes over the numbers that are not in use. */
static int take_range(struct abaqus *a, struct error *e)
{
	const struct map *known = a->of_nodes ? &a->draft->node_ids : &a->draft->cell_ids;
	int64_t range[3] = { 0, -1, 1 };

	for (size_t i = 0; i < a->fields.count && i < 3; i++)
		if (take_id(a, i, range + i, e))
			return -1;
	if (range[1] < range[0] || range[1] > 999999999 || range[2] < 1 || range[2] > 999999999)
		return error_set(e, "GENERATE needs first, last and step, rising and of up to nine digits");
	for (int64_t id = range[0]; a->numbers_are_mesh && id <= range[1]; id += range[2])
		if (map_find(known, &id, sizeof id) >= 0)
			PUSH(members(a, a->group), id);
	return 0;
}

static int take_set(struct abaqus *a, const char *name, struct error *e)
{
	ptrdiff_t other = find_group(a, name);

	if (other == a->group) { /* the part's set, which has just given up its name */
		char *renamed = alloc_printf("part.%s", name);

		other = find_group(a, renamed);
		free(renamed);
	}
	if (other < 0)
		return error_set(e, "\"%s\" is neither a number nor an earlier set", name);
	for (size_t i = 0; i < members(a, other)->count; i++)
		PUSH(members(a, a->group), members(a, other)->items[i]);
	return 0;
}

/* Numbers, or the names of earlier sets; either may have the instance's name before it. */
static int take_members(struct abaqus *a, struct error *e)
{
	for (size_t i = 0; i < a->fields.count; i++) {
		const char *name = unquote(a->fields.items[i]), *dot = strrchr(name, '.');
		const char *local = dot && a->in_assembly ? dot + 1 : name;
		int64_t id;

		if (!parse_integer(local, &id)) {
			if (*local && take_set(a, local, e))
				return -1;
		} else if (a->numbers_are_mesh || local != name) {
			PUSH(members(a, a->group), id);
		}
	}
	return 0;
}

static int take_placement(struct abaqus *a, struct error *e)
{
	return a->instance_lines++ ? take_reals(a, 0, a->placement + 3, 7, e) : take_reals(a, 0, a->placement, 3, e);
}

static int refuse_system(struct abaqus *a, struct error *e)
{
	return error_set(e, "*SYSTEM (from %s) is not supported: nodes must be in global coordinates",
			 a->fields.items[0]);
}

/* Shift, then turn by Rodrigues' formula. */
static void place_instance(const struct abaqus *a)
{
	const double *shift = a->placement, *from = shift + 3, *to = from + 3, angle = a->placement[9] * M_PI / 180;
	double length = hypot(hypot(to[0] - from[0], to[1] - from[1]), to[2] - from[2]), axis[3], r[3];

	for (size_t node = 0; node < a->draft->nodes.count; node++) {
		double *xyz = a->draft->nodes.items[node].xyz, along = 0;

		for (int i = 0; i < 3; i++) {
			xyz[i] += shift[i];
			axis[i] = length ? (to[i] - from[i]) / length : 0;
			r[i] = xyz[i] - from[i];
			along += axis[i] * r[i];
		}
		for (int i = 0; length && i < 3; i++) {
			double across = axis[(i + 1) % 3] * r[(i + 2) % 3] - axis[(i + 2) % 3] * r[(i + 1) % 3];

			xyz[i] = from[i] + r[i] * cos(angle) + across * sin(angle) + axis[i] * along * (1 - cos(angle));
		}
	}
}

/* Letters after the node count choose a formulation, which is ours to choose. */
static int shape_of_type(const char *type, enum shape *shape, struct error *e)
{
	static const struct {
		const char *stem;
		enum shape shape;
	} types[] = { { "C3D8", SHAPE_HEX8 },   { "C3D6", SHAPE_WEDGE6 }, { "C3D4", SHAPE_TET4 },
		      { "C3D10", SHAPE_TET10 }, { "CPE4", SHAPE_QUAD4 },  { "CPS4", SHAPE_QUAD4 },
		      { "S4", SHAPE_QUAD4 },    { "CPE3", SHAPE_TRI3 },   { "CPS3", SHAPE_TRI3 },
		      { "S3", SHAPE_TRI3 },     { "R3D3", SHAPE_TRI3 },   { "CPE6", SHAPE_TRI6 },
		      { "CPS6", SHAPE_TRI6 },   { "T3D2", SHAPE_LINE2 },  { "T2D2", SHAPE_LINE2 },
		      { "B31", SHAPE_LINE2 },   { "T3D3", SHAPE_LINE3 } };

	for (size_t i = 0; type && i < COUNT_OF(types); i++) {
		if (!strncasecmp(type, types[i].stem, strlen(types[i].stem))) {
			*shape = types[i].shape;
			return 0;
		}
	}
	return error_set(e, "element type %s is not supported: use C3D8, C3D4, C3D10, CPE4, CPE3 or CPE6",
			 type ? type : "(none)");
}

static int include(struct abaqus *a, const char *path, const char *name, struct error *e)
{
	const char *slash = strrchr(path, '/');
	char *included = alloc_printf("%.*s%s", slash && *name != '/' ? (int)(slash + 1 - path) : 0, path, name);
	struct buffer file = { 0 };
	int status = a->depth++ < MAX_INCLUDE_DEPTH ? input_slurp(included, &file, e)
						    : error_set(e, "files include one another too deeply");

	if (!status && file.size)
		status = read_lines(a, included, file.data, e);
	a->depth--;
	buffer_free(&file);
	free(included);
	return status;
}

static bool keyword_is(const struct abaqus *a, const char *keyword)
{
	return !strcasecmp(a->fields.items[0], keyword);
}

/* The keywords that give nodes, elements and sets.  Those of an assembly itself are reference points, not mesh. */
static int start_mesh_data(struct abaqus *a, struct error *e)
{
	bool is_set = keyword_is(a, "nset") || keyword_is(a, "elset");

	a->of_nodes = keyword_is(a, "node") || keyword_is(a, "nset");
	if (!(is_set || a->of_nodes || keyword_is(a, "element")) || (a->in_assembly && !is_set))
		return 0;
	const char *system = parameter(a, "system");

	if (system && strcasecmp(system, "R"))
		return error_set(e, "nodes must be in rectangular coordinates");
	a->group = open_group(a, parameter(a, a->of_nodes ? "nset" : "elset"));
	if (!is_set) {
		a->take_data = a->of_nodes ? take_node : take_element;
		return a->of_nodes ? 0 : shape_of_type(parameter(a, "type"), &a->cell.shape, e);
	}
	if (a->group < 0)
		return error_set(e, "the set has no name");
	a->take_data = parameter(a, "generate") ? take_range : take_members;
	a->numbers_are_mesh = !a->in_assembly || parameter(a, "instance");
	const char *elements = a->of_nodes ? parameter(a, "elset") : NULL; /* that stand for their nodes */

	a->of_nodes &= !elements;
	return elements && *elements ? take_set(a, elements, e) : 0;
}

static int take_keyword(struct abaqus *a, const char *path, struct error *e)
{
	static const char *const unsupported[] = { "ngen",   "nfill", "ncopy",    "nmap", "elgen",
						   "elcopy", "tie",   "equation", "mpc" };

	if (a->cell_fields)
		return error_set(e, "element %lld lacks nodes", (long long)a->cell.id);
	for (size_t i = 0; i < COUNT_OF(unsupported); i++)
		if (keyword_is(a, unsupported[i]))
			return error_set(
				e, "*%s is not supported: the mesh must be written out, and joined by shared nodes",
				a->fields.items[0]);
	a->take_data = keyword_is(a, "include") ? a->take_data : NULL;
	a->parts += keyword_is(a, "part");
	a->instances += keyword_is(a, "instance");
	if (a->parts > 1 || a->instances > 1)
		return error_set(e, "there must be just one part, placed once: merge them");
	if (keyword_is(a, "instance"))
		a->take_data = take_placement;
	if (keyword_is(a, "system"))
		a->take_data = refuse_system;
	if (keyword_is(a, "end instance")) {
		place_instance(a);
		a->in_assembly = true;
		a->part_groups = a->draft->groups.count;
	}
	if (start_mesh_data(a, e))
		return -1;
	const char *input = parameter(a, "input");

	return input && (a->take_data || keyword_is(a, "include")) ? include(a, path, input, e) : 0;
}

static void split_fields(struct abaqus *a, char *line)
{
	for (a->fields.count = 0; line;)
		PUSH(&a->fields, text_trim(strsep(&line, ",")));
	while (a->fields.count > 1 && !*a->fields.items[a->fields.count - 1])
		a->fields.count--;
}

/* A keyword line that ends in a comma goes on, if the next one looks like parameters. */
static char *next_line(char **text, long *number)
{
	char *line = *text + strspn(*text, " \t"), *end = line + strcspn(line, "\n");

	for (++*number; line[0] == '*' && line[1] != '*' && *end; ++*number) {
		const char *last = end - 1, *next = end + 1 + strspn(end + 1, " \t");

		while (strchr(" \t\r", *last))
			last--;
		if (*last != ',' || *next == '*' ||
		    (next[strcspn(next, "=\n")] != '=' && strncasecmp(next, "generate", 8)))
			break;
		*end = ' ';
		end += strcspn(end, "\n");
	}
	*text = *end ? end + 1 : NULL;
	*end = '\0';
	return text_trim(line);
}

static int read_lines(struct abaqus *a, const char *path, char *text, struct error *e)
{
	for (long number = 0; text;) {
		char *line = next_line(&text, &number);
		bool is_keyword = *line == '*';

		if (!*line || text_starts(line, "**"))
			continue;
		split_fields(a, line + is_keyword);
		if (is_keyword ? take_keyword(a, path, e) : a->take_data && a->take_data(a, e))
			return error_prefix(e, "%s:%ld", path, number);
	}
	return 0;
}

int abaqus_read(struct draft *draft, const char *path, char *text, struct error *e)
{
	struct abaqus a = { .draft = draft };
	int status = read_lines(&a, path, text, e);

	if (!status && a.cell_fields)
		status = error_set(e, "%s: the file is cut short in element %lld", path, (long long)a.cell.id);
	free(a.fields.items);
	return status;
}
