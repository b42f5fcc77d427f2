#include "problem/material.h"
#include "given/spec.h"
#include <string.h>

static const struct param material_params[] = {
	PARAM(struct material, young_mpa, "E", "MPa", 1, 1e-9, 1e9, "Young's modulus of the matrix"),
	PARAM(struct material, poisson, "nu", "", 0.45, 0, 0.49999, "its Poisson's ratio"),
	PARAM(struct material, fibre_share, "phi", "", 0.7, 0, 0.9999, "share of active fibres"),
	PARAM(struct material, stress_exponent, "m", "", 1, 0, 2, "stress measure of the fibres"),
	HUXLEY_PARAMS,
	{ 0 },
};

static const struct curve_form activation_form = { { "t|time", "s", false }, { .name = "activation" }, 0, 1 };
static const struct curve_form passive_form = { { .name = "stretch" }, { "stress", "MPa", false }, -1e9, 1e9 };

static int read_passive(struct curve *curve, const char *path, struct error *e)
{
	if (curve_read(curve, path, &passive_form, e))
		return -1;
	if (curve->points.count < 2)
		return error_set(e, "%s: a passive curve needs two rows or more", path);
	for (size_t i = 1; i < curve->points.count; i++)
		if (curve->points.items[i].x == curve->points.items[i - 1].x)
			return error_set(e, "%s: stretch %g is given twice", path, curve->points.items[i].x);
	return 0;
}

static int take_item(struct material *m, const struct spec_item *item, struct error *e)
{
	if (item->value && !strcmp(item->key, "activation"))
		return curve_parse(&m->activation, item->value, &activation_form, e);
	if (item->value && !strcmp(item->key, "passive"))
		return read_passive(&m->passive_mpa, item->value, e);
	return spec_item_put(item, material_params, m, e);
}

static int add_material(struct materials *all, const struct spec *spec, const struct material *base,
			const struct mesh *mesh, struct error *e)
{
	const struct group *group = mesh_group(mesh, spec->name, e);
	struct material m = *base;

	if (!group)
		return -1;
	if (!group->elements.count)
		return error_set(e, "group %s is a boundary, with no elements of the body", group->name);
	m.activation = (struct curve){ 0 };
	for (size_t i = 0; i < spec->items.count; i++)
		if (take_item(&m, spec->items.items + i, e))
			return -1;
	if (!m.activation.points.count)
		m.activation = base->activation;
	for (size_t i = 0; i < group->elements.count; i++)
		all->of_element[group->elements.items[i]] = all->list.count;
	PUSH(&all->list, m);
	return 0;
}

static int check_all_covered(const struct materials *all, const struct mesh *mesh, struct error *e)
{
	const struct group *culprit = NULL;

	for (const struct group *group = mesh->groups.items + mesh->groups.count; group-- > mesh->groups.items;) {
		size_t bare = 0;

		for (size_t i = 0; i < group->elements.count; i++)
			bare += all->of_element[group->elements.items[i]] < 0;
		if (bare && (!culprit || bare == group->elements.count)) {
			culprit = group;
			if (bare == group->elements.count)
				break;
		}
	}
	for (size_t i = 0; culprit && i < culprit->elements.count; i++)
		if (all->of_element[culprit->elements.items[i]] < 0)
			return error_set(e, "element %lld, of group %s, has no --material",
					 (long long)mesh->element_ids[culprit->elements.items[i]], culprit->name);
	return 0;
}

int materials_read(struct materials *all, const text_list *texts, const char *activation,
		   const struct huxley_setup *setup, const struct mesh *mesh, struct error *e)
{
	struct material base = { 0 };

	params_reset(material_params, &base);
	base.bridges = setup->params;
	if (curve_parse(&base.activation, activation, &activation_form, e))
		return error_prefix(e, "--activation");
	*all = (struct materials){ .of_element = NEW(int32_t, mesh->element_count),
				   .laws = NEW(struct huxley_law, texts->count + 1) };
	if (!texts->count) {
		PUSH(&all->list, base);
		return huxley_law_of(all->laws, setup, &base.bridges, e);
	}
	memset(all->of_element, -1, mesh->element_count * sizeof *all->of_element);
	for (size_t i = 0; i < texts->count; i++) {
		struct spec spec = spec_split(texts->items[i]);
		int status = add_material(all, &spec, &base, mesh, e);

		spec_free(&spec);
		if (status || huxley_law_of(all->laws + i, setup, &all->list.items[i].bridges, e))
			return error_prefix(e, "--material %s", texts->items[i]);
	}
	return check_all_covered(all, mesh, e);
}
