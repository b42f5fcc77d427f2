#include "model/model.h"
#include "base/text.h"
#include "io/input.h"
#include "model/embedded.h"
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int source_load(struct source *source, const char *name, struct error *e)
{
	char *file = alloc_printf("models/%s.mmt", name);
	const char *built_in = embedded_file(file);

	free(file);
	*source = (struct source){ .path = strcmp(name, "-") ? name : "stdin" };
	buffer_clear(&source->text);
	if (built_in) {
		buffer_puts(&source->text, built_in);
		return 0;
	}
	if (input_slurp(name, &source->text, e) == 0)
		return 0;
	if (!strpbrk(name, "./"))
		error_set(e, "%s is neither a file nor a built-in model (bueno, tp06, grandi)", name);
	return -1;
}

/* Perhaps after a byte-order mark, blanks, or the zero bytes of UTF-16. */
static bool looks_like_xml(const struct buffer *text)
{
	size_t i = 0;

	while (i < text->size && (signed char)text->data[i] <= ' ')
		i++;
	return text->data[i] == '<';
}

int model_read(struct model *model, const struct source *source, struct error *e)
{
	*model = (struct model){ .path = source->path, .ms_per_time_unit = 1, .protocol.level = NAN };
	model->time = model->voltage = model->stimulus = NONE;
	if ((looks_like_xml(&source->text) ? cellml_read : mmt_read)(model, source, e) < 0)
		return -1;
	return model->states.count ? 0 : error_set(e, "%s: the model has no differential equation", source->path);
}

void model_free(struct model *model)
{
	for (size_t i = 0; i < model->variables.count; i++) {
		free(model->variables.items[i].name);
		free(model->variables.items[i].unit);
	}
	free(model->variables.items);
	free(model->states.items);
	free(model->name);
	map_free(&model->names);
	expr_free(&model->graph);
}

int model_add(struct model *model, const char *name, int line)
{
	int number = (int)model->variables.count;

	if (map_add(&model->names, name, strlen(name)) < model->variables.count)
		return NONE;
	PUSH(&model->variables,
	     (struct variable){ alloc_text(name), alloc_text(""), line, NONE, NONE, NONE, number, false });
	return number;
}

int model_find(const struct model *model, const char *name)
{
	return (int)map_find(&model->names, name, strlen(name));
}

int model_lookup(const struct model *model, const char *name, struct error *e)
{
	const struct variable *variables = model->variables.items;
	struct suggestion nearest = { .typed = name };
	int found = model_find(model, name);

	if (found != NONE)
		return variables[found].owner;
	for (const struct variable *v = variables; v < variables + model->variables.count; v++) {
		suggestion_offer(&nearest, strchr(name, '.') ? v->name : name_leaf(v->name));
		if (strcmp(name_leaf(v->name), name))
			continue;
		if (found != NONE && found != v->owner)
			return error_set(e, "%s: \"%s\" could be %s or %s", model->path, name, variables[found].name,
					 v->name);
		found = v->owner;
	}
	if (found == NONE && nearest.best)
		return error_set(e, "%s has no variable \"%s\"; did you mean %s?", model->path, name, nearest.best);
	return found != NONE ? found : error_set(e, "%s has no variable \"%s\"", model->path, name);
}

int model_value(struct model *model, int variable)
{
	return expr_input(&model->graph, 2 * variable);
}

int model_rate(struct model *model, int variable)
{
	return expr_input(&model->graph, 2 * variable + 1);
}

int model_scaled(struct model *model, int node, double factor)
{
	/* Two spellings of one unit may differ by a rounding. */
	if (node < 0 || fabs(factor - 1) < 1e-13)
		return node;
	return expr_binary(&model->graph, EXPR_MULTIPLY, node, expr_number(&model->graph, factor));
}

int model_fail(const struct model *model, int line, struct error *e, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(e->text, sizeof e->text, format, arguments);
	va_end(arguments);
	return error_prefix(e, "%s:%d", model->path, line);
}

const char *name_leaf(const char *name)
{
	const char *dot = strrchr(name, '.');

	return dot ? dot + 1 : name;
}
