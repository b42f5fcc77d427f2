#include "problem/supports.h"
#include "given/spec.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *const option_names[SUPPORT_KINDS] = { "move", "load", "spring", "fix" };

static int axis_named(char letter, const struct mesh *mesh, struct error *e)
{
	int axis = tolower((unsigned char)letter) - 'x';

	if (axis < 0 || axis >= mesh->dimension)
		return error_set(e, mesh->dimension == 2 ? "the axes of a plane mesh are x and y"
							 : "the axes are x, y and z");
	return axis;
}

static int read_value(struct support *s, const char *text, struct error *e)
{
	static const struct curve_form forms[] = {
		[SUPPORT_MOVE] = { { "t|time", "s", false }, { "move|displacement", "mm", false }, -1e9, 1e9 },
		[SUPPORT_LOAD] = { { "t|time", "s", false }, { "load|force", "N", false }, -1e15, 1e15 },
		[SUPPORT_SPRING] = { { "t|time", "s", false }, { "spring|stiffness", "N/mm", false }, 0, 1e15 },
	};

	if (s->kind == SUPPORT_FIX)
		return text ? error_set(e, "a held axis takes no value; see --move") : 0;
	if (!text || !*text)
		return error_set(e, "give AXIS=VALUE, as in x=1");
	return curve_parse(&s->value, text, forms + s->kind, e);
}

/* "x=5", "y=free" or, for --fix, "yz". */
static int add_item(struct supports *all, struct support s, const struct spec_item *item, bool named[3],
		    const struct mesh *mesh, struct error *e)
{
	if (!item->key[0] || (item->key[1] && s.kind != SUPPORT_FIX))
		return error_set(e, "give AXIS=VALUE, as in x=1");
	for (const char *letter = item->key; *letter; letter++) {
		if ((s.axis = axis_named(*letter, mesh, e)) < 0)
			return -1;
		named[s.axis] = true;
		if (s.kind == SUPPORT_MOVE && item->value && !strcmp(item->value, "free"))
			continue;
		if (read_value(&s, item->value, e))
			return -1;
		PUSH(&all->list, s);
	}
	return 0;
}

static const struct group *group_with_nodes(const struct mesh *mesh, const char *name, struct error *e)
{
	const struct group *group = mesh_group(mesh, name, e);

	if (group && !group->nodes.count) {
		error_set(e, "group %s has no nodes of the body", group->name);
		return NULL;
	}
	return group;
}

static int add_spec(struct supports *all, enum support_kind kind, const struct spec *spec, const struct mesh *mesh,
		    struct error *e)
{
	struct support s = { .kind = kind, .group = group_with_nodes(mesh, spec->name, e), .equation = HELD };
	bool named[3] = { false }, holds_rest = kind == SUPPORT_MOVE || (kind == SUPPORT_FIX && !spec->items.count);

	if (!s.group)
		return -1;
	if (kind != SUPPORT_FIX && !spec->items.count)
		return error_set(e, "give GROUP:AXIS=VALUE, as in %s:x=1", spec->name);
	for (size_t i = 0; i < spec->items.count; i++)
		if (add_item(all, s, spec->items.items + i, named, mesh, e))
			return -1;
	s.implied = kind == SUPPORT_MOVE;
	s.kind = SUPPORT_FIX;
	for (s.axis = 0; s.axis < mesh->dimension && holds_rest; s.axis++)
		if (!named[s.axis])
			PUSH(&all->list, s);
	return 0;
}

static bool is_force(const struct support *s)
{
	return s->kind == SUPPORT_LOAD || s->kind == SUPPORT_SPRING;
}

/* owner says which support first took each node and axis. */
static int claim_nodes(struct supports *all, struct support *s, const struct support **owner, struct error *e)
{
	for (size_t i = 0; i < s->group->nodes.count; i++) {
		const struct support **other = owner + 3 * (size_t)s->group->nodes.items[i] + s->axis;

		if (!*other)
			*other = s;
		else if (is_force(s) && is_force(*other) && s->group == (*other)->group)
			s->equation = (*other)->equation;
		else if (!s->implied && (s->kind != SUPPORT_FIX || (*other)->kind != SUPPORT_FIX))
			return error_set(e,
					 "--%s %s and --%s %s contradict each other along %c, at nodes that they share",
					 option_names[(*other)->kind], (*other)->group->name, option_names[s->kind],
					 s->group->name, 'x' + s->axis);
	}
	if (s->kind != SUPPORT_FIX && s->equation == HELD)
		s->equation = all->equation_count++;
	return 0;
}

static int number_equations(struct supports *all, const struct mesh *mesh, struct error *e)
{
	const struct support **owner = NEW(const struct support *, 3 * mesh->node_count);
	int status = 0;

	for (int implied = 0; implied < 2; implied++)
		for (size_t i = 0; i < all->list.count && !status; i++)
			if (all->list.items[i].implied == implied)
				status = claim_nodes(all, all->list.items + i, owner, e);
	all->equation_of = NEW(int32_t, 3 * mesh->node_count);
	for (size_t i = 0; i < 3 * mesh->node_count; i++)
		all->equation_of[i] = owner[i]                         ? owner[i]->equation
				      : (int)(i % 3) < mesh->dimension ? (int32_t)all->equation_count++
								       : HELD;
	free(owner);
	return status;
}

/* Tension pulls outwards, so the sign goes by which side of the body's middle the group is on. */
static struct gauge gauge_at(const struct group *group, int axis, const struct mesh *mesh)
{
	struct box box = mesh_box(mesh);
	double mean = 0;

	for (size_t i = 0; i < group->nodes.count; i++)
		mean += mesh->xyz[group->nodes.items[i]][axis] / group->nodes.count;
	return (struct gauge){ group, axis, mean - box.low[axis] < 0.49 * (box.high[axis] - box.low[axis]) ? -1 : 1 };
}

/* The first end that is driven; else the last group that is held along the mesh; else the last that is held. */
static struct gauge default_gauge(const struct supports *all, const struct mesh *mesh)
{
	const struct support *end = all->list.items + all->list.count, *chosen = end - 1;
	int along = mesh_long_axis(mesh);

	for (const struct support *s = all->list.items; s < end; s++) {
		if (s->kind != SUPPORT_FIX)
			return gauge_at(s->group, s->axis, mesh);
		chosen = s->axis == along ? s : chosen;
	}
	return gauge_at(chosen->group, chosen->axis, mesh);
}

static int read_gauge(struct gauge *gauge, const char *text, const struct mesh *mesh, struct error *e)
{
	struct spec spec = spec_split(text);
	const struct group *group = group_with_nodes(mesh, spec.name, e);
	int axis = spec.items.count ? axis_named(*spec.items.items->key, mesh, e) : mesh_long_axis(mesh);

	if (spec.items.count > 1 ||
	    (spec.items.count && (strlen(spec.items.items->key) > 1 || spec.items.items->value)))
		axis = error_set(e, "give GROUP or GROUP:AXIS");
	spec_free(&spec);
	if (!group || axis < 0)
		return error_prefix(e, "--force %s", text);
	*gauge = gauge_at(group, axis, mesh);
	return 0;
}

int supports_read(struct supports *all, const text_list texts[SUPPORT_KINDS], const char *gauge,
		  const struct mesh *mesh, struct error *e)
{
	*all = (struct supports){ 0 };
	for (enum support_kind kind = 0; kind < SUPPORT_KINDS; kind++) {
		for (size_t i = 0; i < texts[kind].count; i++) {
			struct spec spec = spec_split(texts[kind].items[i]);
			int status = add_spec(all, kind, &spec, mesh, e);

			spec_free(&spec);
			if (status)
				return error_prefix(e, "--%s %s", option_names[kind], texts[kind].items[i]);
		}
	}
	if (!all->list.count)
		return error_set(e, "nothing holds the body: give --fix GROUP");
	if (number_equations(all, mesh, e))
		return -1;
	all->gauge = default_gauge(all, mesh);
	return gauge ? read_gauge(&all->gauge, gauge, mesh, e) : 0;
}
