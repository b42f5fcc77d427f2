#include "model/mathml.h"
#include "base/text.h"
#include "math/expr_parse.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef ARRAY(int) node_list;

static int expression(const struct mathml *, const struct xml *);

int component_variable(const struct model *model, const char *component, const char *name)
{
	char *full = alloc_printf("%s.%s", component, name);
	int variable = model_find(model, full);

	free(full);
	return variable;
}

static int unsupported(const struct mathml *m, const struct xml *element)
{
	return model_fail(m->model, element->line, m->e, "unsupported or incomplete <%s>", element->name);
}

static int variable_of(const struct mathml *m, const struct xml *ci)
{
	if (!xml_is(ci, MATHML, "ci"))
		return unsupported(m, ci);

	int variable = component_variable(m->model, m->component, ci->text);

	return variable != NONE ? variable : model_fail(m->model, ci->line, m->e, "unknown name \"%s\"", ci->text);
}

static bool applies(const struct xml *element, const char *operation)
{
	return xml_is(element, MATHML, "apply") && xml_is(element->child, MATHML, operation);
}

/* The variable that <apply><diff/> differentiates, and in *ms the unit of its time. */
static int differentiated(const struct mathml *m, const struct xml *apply, double *ms)
{
	const struct xml *bvar = apply->child->next;

	if (!xml_is(bvar, MATHML, "bvar") || !bvar->child || !bvar->next || bvar->next->next)
		return unsupported(m, apply->child);

	const struct xml *degree = bvar->child->next;
	struct model *model = m->model;
	int time = variable_of(m, bvar->child);

	if (degree && (!degree->child || strtod(degree->child->text, NULL) != 1))
		return model_fail(model, degree->line, m->e, "unsupported: a derivative of higher order");
	if (time < 0)
		return -1;
	if (model->time != NONE && model->variables.items[model->time].owner != model->variables.items[time].owner)
		return model_fail(model, bvar->line, m->e, "unsupported: derivatives with respect to both %s and %s",
				  model->variables.items[model->time].name, model->variables.items[time].name);
	model->time = time;
	*ms = m->ms_per_unit[time];
	return variable_of(m, bvar->next);
}

static int number(const struct mathml *m, const struct xml *cn)
{
	const char *type = xml_attribute(cn, "type", "real");
	bool scientific = !strcmp(type, "e-notation") && xml_is(cn->child, MATHML, "sep");
	char *text = scientific ? alloc_printf("%se%s", cn->text, cn->child->tail) : alloc_text(cn->text);
	double value;
	bool good = parse_real(text, &value) && (scientific || !cn->child) &&
		    !strcmp(xml_attribute(cn, "base", "10"), "10");

	free(text);
	return good ? expr_number(&m->model->graph, value)
		    : model_fail(m->model, cn->line, m->e, "bad number \"%s\"", cn->text);
}

static int call(const struct mathml *m, const struct xml *element, const char *name, const node_list *arguments)
{
	int node = expr_call(&m->model->graph, name, arguments->items, (int)arguments->count, m->e);

	return node < 0 ? error_prefix(m->e, "%s:%d", m->model->path, element->line) : node;
}

static int push(const struct mathml *m, node_list *list, const struct xml *element)
{
	int node = expression(m, element);

	PUSH(list, node);
	return node;
}

static int piecewise(const struct mathml *m, const struct xml *element, node_list *parts)
{
	const struct xml *otherwise = NULL;

	XML_EACH(piece, element)
	{
		if (xml_is(piece, MATHML, "otherwise") && piece->child)
			otherwise = piece->child;
		else if (!xml_is(piece, MATHML, "piece") || !piece->child || !piece->child->next)
			return unsupported(m, piece);
		else if (push(m, parts, piece->child->next) < 0 || push(m, parts, piece->child) < 0)
			return -1;
	}
	if (!otherwise)
		PUSH(parts, expr_number(&m->model->graph, NAN));
	else if (push(m, parts, otherwise) < 0)
		return -1;
	return call(m, element, "piecewise", parts);
}

static const char *function_name(const char *operation)
{
	static const char *const renamed[][2] = {
		{ "power", "pow" },   { "root", "sqrt" },   { "log", "log10" },   { "ceiling", "ceil" },
		{ "arcsin", "asin" }, { "arccos", "acos" }, { "arctan", "atan" },
	};

	for (size_t i = 0; i < COUNT_OF(renamed); i++)
		if (!strcmp(renamed[i][0], operation))
			return renamed[i][1];
	return operation;
}

static int application(const struct mathml *m, const struct xml *operation, node_list *arguments)
{
	struct expr_graph *graph = &m->model->graph;
	const struct xml *qualifier = NULL;

	for (const struct xml *element = operation->next; element; element = element->next) {
		if (xml_is(element, MATHML, !strcmp(operation->name, "root") ? "degree" : "logbase") && element->child)
			qualifier = element->child;
		else if (push(m, arguments, element) < 0)
			return -1;
	}
	if (!qualifier)
		return call(m, operation, function_name(operation->name), arguments);
	if (push(m, arguments, qualifier) < 0)
		return -1;
	if (!strcmp(operation->name, "log"))
		return call(m, operation, "log", arguments);
	if (strcmp(operation->name, "root") || arguments->count != 2)
		return unsupported(m, operation);
	arguments->items[1] = expr_binary(graph, EXPR_DIVIDE, expr_number(graph, 1), arguments->items[1]);
	return call(m, operation, "pow", arguments);
}

static int leaf(const struct mathml *m, const struct xml *element)
{
	static const struct {
		const char *name;
		double value;
	} constants[] = { { "pi", M_PI }, { "exponentiale", M_E },  { "true", 1 },
			  { "false", 0 }, { "infinity", INFINITY }, { "notanumber", NAN } };

	for (size_t i = 0; i < COUNT_OF(constants); i++)
		if (xml_is(element, MATHML, constants[i].name))
			return expr_number(&m->model->graph, constants[i].value);
	if (xml_is(element, MATHML, "cn"))
		return number(m, element);

	int variable = variable_of(m, element);

	return variable < 0 ? -1 : model_value(m->model, variable);
}

static int expression(const struct mathml *m, const struct xml *element)
{
	node_list parts = { 0 };
	int node;

	if (applies(element, "diff")) {
		double ms;
		int state = differentiated(m, element, &ms);

		return state < 0 ? -1 : model_scaled(m->model, model_rate(m->model, state), ms);
	}
	if (xml_is(element, MATHML, "apply") && element->child)
		node = application(m, element->child, &parts);
	else if (xml_is(element, MATHML, "piecewise"))
		node = piecewise(m, element, &parts);
	else
		node = leaf(m, element);
	free(parts.items);
	return node;
}

static bool is_definable(const struct xml *side)
{
	return xml_is(side, MATHML, "ci") || applies(side, "diff");
}

int mathml_equation(const struct mathml *m, const struct xml *equation)
{
	if (xml_is(equation, MATHML, "semantics") && equation->child)
		equation = equation->child;

	const struct xml *first = applies(equation, "eq") ? equation->child->next : NULL;
	const struct xml *second = first ? first->next : NULL;

	if (!second || second->next || (!is_definable(first) && !is_definable(second)))
		return model_fail(m->model, equation->line, m->e,
				  "unsupported: an equation must give a variable or its derivative");

	const struct xml *left = is_definable(first) ? first : second;
	double ms = NAN;
	int target = applies(left, "diff") ? differentiated(m, left, &ms) : variable_of(m, left);
	int node = target < 0 ? -1 : expression(m, left == first ? second : first);

	if (node < 0)
		return -1;

	struct variable *variable = &m->model->variables.items[target];

	if (variable->value != NONE || variable->rate != NONE)
		return model_fail(m->model, equation->line, m->e, "%s is defined twice", variable->name);
	variable->line = equation->line;
	if (isnan(ms))
		variable->value = node;
	else
		variable->rate = model_scaled(m->model, node, 1 / ms);
	return 0;
}
