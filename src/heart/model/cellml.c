/* CellML 1.0, 1.1 and 2.0.  Of each group of connected variables one is the owner; the others become multiples of it.
 */
#include "base/text.h"
#include "model/mathml.h"
#include "model/units.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define RDF "http://www.w3.org/1999/02/22-rdf-syntax-ns"
#define ONTOLOGY "/oxford-metadata#"

struct declaration {
	const struct xml *element;
	const char *component;
	struct unit unit;
};

struct reader {
	struct model *model;
	const struct xml *root;
	ARRAY(struct declaration) declarations; /* one for each variable */
	ARRAY(double) ms_per_unit;
	struct error *e;
};

static struct variable *variable_at(const struct reader *r, int number)
{
	return &r->model->variables.items[number];
}

static int declare(struct reader *r, const struct xml *component, const struct xml *element)
{
	struct declaration declaration = { .element = element, .component = xml_attribute(component, "name", "") };
	const char *unit = xml_attribute(element, "units", "dimensionless");
	char *name = alloc_printf("%s.%s", declaration.component, xml_attribute(element, "name", ""));
	bool plain = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.") == strlen(name);
	int number = plain ? model_add(r->model, name, element->line) : NONE;

	if (number == NONE)
		model_fail(r->model, element->line, r->e, plain ? "%s is declared twice" : "\"%s\" is not a valid name",
			   name);
	free(name);
	if (number == NONE)
		return -1;
	if (unit_resolve(&declaration.unit, unit, component, r->root, r->e) < 0)
		return error_prefix(r->e, "%s:%d", r->model->path, element->line);

	double seconds = unit_in(&declaration.unit, "second");

	free(variable_at(r, number)->unit);
	variable_at(r, number)->unit = alloc_text(strcmp(unit, "dimensionless") ? unit : "");
	variable_at(r, number)->in_volts = fabs(unit_in(&declaration.unit, "volt") - 1) < 1e-9;
	PUSH(&r->declarations, declaration);
	PUSH(&r->ms_per_unit, isnan(seconds) ? 1 : 1000 * seconds);
	return 0;
}

static int declare_component(struct reader *r, const struct xml *component)
{
	XML_EACH(element, component)
	{
		if (xml_is(element, CELLML, "reaction") || xml_is(element, CELLML, "reset"))
			return model_fail(r->model, element->line, r->e, "unsupported: <%s>", element->name);
		if (xml_is(element, CELLML, "variable") && declare(r, component, element) < 0)
			return -1;
	}
	return 0;
}

static int refuse_import(struct reader *r, const struct xml *import)
{
	return model_fail(r->model, import->line, r->e, "unsupported: <import>; flatten the model into one file first");
}

static int group_of(const struct reader *r, int number)
{
	while (variable_at(r, number)->owner != number) {
		variable_at(r, number)->owner = variable_at(r, variable_at(r, number)->owner)->owner;
		number = variable_at(r, number)->owner;
	}
	return number;
}

static int join(struct reader *r, const struct xml *components, const struct xml *pair)
{
	static const char *const attributes[2][2] = { { "component_1", "variable_1" },
						      { "component_2", "variable_2" } };
	int ends[2];

	for (int i = 0; i < 2; i++) {
		const char *component = xml_attribute(components, attributes[i][0], "");
		const char *name = xml_attribute(pair, attributes[i][1], "");

		if ((ends[i] = component_variable(r->model, component, name)) == NONE)
			return model_fail(r->model, pair->line, r->e, "unknown name \"%s.%s\"", component, name);
	}
	if (isnan(unit_ratio(&r->declarations.items[ends[0]].unit, &r->declarations.items[ends[1]].unit)))
		return model_fail(r->model, pair->line, r->e, "the units of %s and %s do not convert",
				  variable_at(r, ends[0])->name, variable_at(r, ends[1])->name);
	variable_at(r, group_of(r, ends[1]))->owner = group_of(r, ends[0]);
	return 0;
}

static int connect(struct reader *r, const struct xml *connection)
{
	const struct xml *components = connection;

	XML_EACH(element, connection)
	if (xml_is(element, CELLML, "map_components"))
		components = element;
	XML_EACH(element, connection)
	if (xml_is(element, CELLML, "map_variables") && join(r, components, element) < 0)
		return -1;
	return 0;
}

static int read_equations(struct reader *r, const struct xml *component)
{
	const struct mathml m = { r->model, xml_attribute(component, "name", ""), r->ms_per_unit.items, r->e };

	XML_EACH(math, component)
	for (const struct xml *equation = math->child; equation && xml_is(math, MATHML, "math");
	     equation = equation->next)
		if (mathml_equation(&m, equation) < 0)
			return -1;
	return 0;
}

static int each(struct reader *r, const char *name, int (*read)(struct reader *, const struct xml *))
{
	XML_EACH(element, r->root)
	if (xml_is(element, CELLML, name) && read(r, element) < 0)
		return -1;
	return 0;
}

static void flatten_groups(const struct reader *r)
{
	for (int i = 0; i < (int)r->declarations.count; i++)
		variable_at(r, i)->owner = group_of(r, i);
}

static const char *initial_text(const struct reader *r, int number)
{
	return xml_attribute(r->declarations.items[number].element, "initial_value", NULL);
}

static bool has_equation(const struct variable *variable)
{
	return variable->value != NONE || variable->rate != NONE;
}

/* The owner is the one with an equation, or else with an initial value. */
static int choose_owners(struct reader *r)
{
	for (int i = 0; i < (int)r->declarations.count; i++) {
		struct variable *variable = variable_at(r, i), *owner = variable_at(r, group_of(r, i));

		if (variable != owner && has_equation(variable) && has_equation(owner))
			return model_fail(r->model, variable->line, r->e, "%s is also defined as %s", variable->name,
					  owner->name);
		if (has_equation(variable) || (initial_text(r, i) && !has_equation(owner)))
			owner->owner = variable->owner = i;
	}
	flatten_groups(r);
	return 0;
}

static double ratio_to_owner(const struct reader *r, int number)
{
	return unit_ratio(&r->declarations.items[number].unit,
			  &r->declarations.items[variable_at(r, number)->owner].unit);
}

static int read_initial(struct reader *r, int number)
{
	const struct declaration *declaration = &r->declarations.items[number];
	struct variable *owner = variable_at(r, variable_at(r, number)->owner);
	const char *text = initial_text(r, number);
	int named = component_variable(r->model, declaration->component, text), line = declaration->element->line;
	int *target = owner->rate != NONE ? &owner->initial : &owner->value;
	double value;

	if (*target != NONE)
		return model_fail(r->model, line, r->e, "%s is defined twice", owner->name);
	if (named == NONE && !parse_real(text, &value))
		return model_fail(r->model, line, r->e, "bad initial value \"%s\"", text);
	*target = named == NONE ? expr_number(&r->model->graph, value) : model_value(r->model, named);
	*target = model_scaled(r->model, *target, ratio_to_owner(r, number));
	return 0;
}

static int define_rest(struct reader *r)
{
	struct model *model = r->model;

	for (int i = 0; i < (int)r->declarations.count; i++) {
		struct variable *variable = variable_at(r, i);

		if (initial_text(r, i) && read_initial(r, i) < 0)
			return -1;
		if (variable->owner != i)
			variable->value =
				model_scaled(model, model_value(model, variable->owner), 1 / ratio_to_owner(r, i));
		if (variable->rate != NONE)
			PUSH(&model->states, i);
	}
	if (model->time != NONE) {
		model->time = variable_at(r, model->time)->owner;
		model->ms_per_time_unit = r->ms_per_unit.items[model->time];
	}
	return 0;
}

static void annotate(struct reader *r, const char *about, const char *term)
{
	int *role = !strcmp(term, "membrane_voltage")            ? &r->model->voltage
		    : !strcmp(term, "membrane_stimulus_current") ? &r->model->stimulus
								 : NULL;

	for (int i = 0; role && i < (int)r->declarations.count; i++)
		if (*about == '#' && !strcmp(xml_attribute(r->declarations.items[i].element, "id", ""), about + 1))
			*role = variable_at(r, i)->owner;
}

/* An rdf:Description, wherever it is, may say what the variable with some id is. */
static void read_annotations(struct reader *r, const struct xml *parent)
{
	XML_EACH(element, parent)
	{
		const char *term = strstr(xml_attribute(element, "resource", ""), ONTOLOGY);

		if (term && !strcmp(element->name, "is") && xml_is(parent, RDF, "Description"))
			annotate(r, xml_attribute(parent, "about", ""), term + strlen(ONTOLOGY));
		read_annotations(r, element);
	}
}

static int read_document(struct reader *r)
{
	if (!xml_is(r->root, CELLML, "model"))
		return model_fail(r->model, r->root->line, r->e, "not a CellML model");
	r->model->name = alloc_text(xml_attribute(r->root, "name", ""));
	if (each(r, "import", refuse_import) < 0 || each(r, "component", declare_component) < 0 ||
	    each(r, "connection", connect) < 0)
		return -1;
	flatten_groups(r);
	if (each(r, "component", read_equations) < 0 || choose_owners(r) < 0 || define_rest(r) < 0)
		return -1;
	read_annotations(r, r->root);
	return 0;
}

int cellml_read(struct model *model, const struct source *source, struct error *e)
{
	struct xml *root = xml_parse(source->path, source->text.data, source->text.size, e);
	struct reader r = { .model = model, .root = root, .e = e };
	int status = root ? read_document(&r) : -1;

	xml_free(root);
	free(r.declarations.items);
	free(r.ms_per_unit.items);
	return status;
}
