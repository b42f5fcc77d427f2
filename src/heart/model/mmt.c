/* Myokit's .mmt files.  Equations come in any order, so all variables are declared before any is parsed. */
#include "base/text.h"
#include "model/mmt_scope.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\n"

enum section { BEFORE_MODEL, HEADER, COMPONENT, PROTOCOL };

struct equation {
	const struct statement *statement;
	int variable;
	bool is_rate;
};

struct reader {
	struct model *model;
	struct mmt_scope scope;
	enum section section;
	char *component;
	ARRAY(struct equation) equations, parents;
	ARRAY(const struct statement *) initials;
	ARRAY(int) inputs; /* bound to something that we do not supply */
	struct error *e;
};

static bool take_word(const char **text, const char *word)
{
	if (name_length(*text) != (int)strlen(word) || !text_starts(*text, word))
		return false;
	*text += strlen(word);
	*text += strspn(*text, BLANKS);
	return true;
}

static char *take_name(const char **text)
{
	char *name = alloc_printf("%.*s", name_length(*text), *text);

	*text += strlen(name);
	*text += strspn(*text, BLANKS);
	return name;
}

static int unexpected(struct reader *r, const struct statement *statement, const char *text)
{
	return model_fail(r->model, statement->line, r->e, "unexpected \"%.*s\"", (int)fmin(30, strcspn(text, "\n")),
			  text);
}

static void set_unit(struct variable *variable, const char *bracketed)
{
	free(variable->unit);
	variable->unit = alloc_printf("%.*s", (int)strcspn(bracketed + 1, "]"), bracketed + 1);
	variable->in_volts = !strcmp(variable->unit, "V");
}

static void give_role(struct reader *r, int variable, const char *role)
{
	if (!strcmp(role, "time"))
		r->model->time = variable;
	else if (!strcmp(role, "pace"))
		r->model->stimulus = variable;
	else if (!strcmp(role, "membrane_potential"))
		r->model->voltage = variable;
	else if (!strcmp(role, "diffusion_current"))
		PUSH(&r->inputs, variable);
}

/* Any of "in [unit]", "bind role" and "label role". */
static int read_attributes(struct reader *r, const struct statement *statement, int variable, const char *text)
{
	while (*text) {
		const char *start = text;

		if (take_word(&text, "in") && *text == '[' && strchr(text, ']')) {
			set_unit(&r->model->variables.items[variable], text);
			text = strchr(text, ']') + 1;
			text += strspn(text, BLANKS);
		} else if (text == start && (take_word(&text, "bind") || take_word(&text, "label"))) {
			char *role = take_name(&text);

			give_role(r, variable, role);
			free(role);
		} else {
			return unexpected(r, statement, start);
		}
	}
	return 0;
}

/* What follows "use": "a.b, c.d as e". */
static int read_aliases(struct reader *r, const struct statement *statement, const char *text)
{
	for (;; text += 1 + strspn(text + 1, BLANKS)) {
		char *target = take_name(&text);
		char *alias = take_word(&text, "as") ? take_name(&text) : alloc_text(name_leaf(target));
		char *full = alloc_printf("%s.%s", r->component, alias);
		size_t number = map_add(&r->scope.aliases, full, strlen(full));

		free(full);
		free(alias);
		if (number == r->scope.alias_targets.count)
			PUSH(&r->scope.alias_targets, target);
		else
			free(target);
		if (*text != ',')
			return *text ? unexpected(r, statement, text) : 0;
	}
}

static int declare(struct reader *r, const struct statement *statement, const char *parent)
{
	const char *text = statement->text;
	struct equation equation = { statement, NONE, take_word(&text, "dot") && *text == '(' };

	text = equation.is_rate ? text + 1 + strspn(text + 1, BLANKS) : statement->text;

	char *leaf = take_name(&text), *name = alloc_printf("%s.%s", parent, leaf);
	int status = 0;

	if (equation.is_rate && *text == ')')
		text += 1 + strspn(text + 1, BLANKS);
	if (!*leaf || strchr(leaf, '.') || *text != '=')
		status = unexpected(r, statement, statement->text);
	else if ((equation.variable = model_add(r->model, name, statement->line)) == NONE)
		status = model_fail(r->model, statement->line, r->e, "%s is defined twice", name);
	PUSH(&r->equations, equation);
	PUSH(&r->parents, equation);
	free(leaf);
	free(name);
	return status;
}

static int read_in_component(struct reader *r, const struct statement *statement)
{
	const char *text = statement->text;

	while (r->parents.count && r->parents.items[r->parents.count - 1].statement->indent >= statement->indent)
		r->parents.count--;

	int parent = r->parents.count ? r->parents.items[r->parents.count - 1].variable : NONE;

	if (statement->is_note)
		return 0;
	if (strchr(text, '='))
		return declare(r, statement, parent == NONE ? r->component : r->model->variables.items[parent].name);
	if (take_word(&text, "use"))
		return read_aliases(r, statement, text);
	return parent == NONE ? unexpected(r, statement, text) : read_attributes(r, statement, parent, text);
}

static int read_in_header(struct reader *r, const struct statement *statement)
{
	const char *text = statement->text;

	if (statement->is_note) {
		if (take_word(&text, "name") && !r->model->name)
			r->model->name = alloc_text(text + 1 + strspn(text + 1, BLANKS));
		return 0;
	}
	if (!name_length(text) || !strchr(text, '='))
		return unexpected(r, statement, text);
	if (text[name_length(text)] == '(')
		PUSH(&r->scope.functions, text);
	else
		PUSH(&r->initials, statement);
	return 0;
}

/* Only the first row is taken: level, start, length, period. */
static int read_in_protocol(struct reader *r, const struct statement *statement)
{
	double row[4];
	char *text = statement->text;

	if (!isnan(r->model->protocol.level))
		return 0;
	for (int i = 0; i < 4; i++) {
		const char *start = text;

		row[i] = strtod(start, &text);
		if (text == start || !isfinite(row[i]))
			return unexpected(r, statement, statement->text);
	}
	r->model->protocol = (struct cell_protocol){ row[0], row[1], row[2], row[3] };
	return 0;
}

static int read_statement(struct reader *r, const struct statement *statement)
{
	const char *text = statement->text;

	if (r->section == BEFORE_MODEL) {
		r->section = HEADER;
		return strcmp(text, "[[model]]")
			       ? model_fail(r->model, statement->line, r->e, "expected [[model]], or CellML")
			       : 0;
	}
	if (!strcmp(text, "[[protocol]]")) {
		r->section = PROTOCOL;
		return 0;
	}
	if (*text == '[') {
		text += 1 + strspn(text + 1, BLANKS);
		free(r->component);
		r->component = take_name(&text);
		r->section = COMPONENT;
		r->parents.count = 0;
		return *r->component && !strcmp(text, "]") ? 0 : unexpected(r, statement, statement->text);
	}
	if (r->section == COMPONENT)
		return read_in_component(r, statement);
	return r->section == HEADER ? read_in_header(r, statement) : read_in_protocol(r, statement);
}

static int define(struct reader *r, const struct equation *equation)
{
	struct variable *variable = &r->model->variables.items[equation->variable];
	const char *start = strchr(equation->statement->text, '=') + 1, *text = start;

	r->scope.owner = variable->name;

	int node = mmt_expression(&r->scope, equation->statement, &text, r->e);

	if (node < 0)
		return -1;
	if (equation->is_rate)
		variable->rate = model_scaled(r->model, node, 1 / r->model->ms_per_time_unit);
	else
		variable->value = node;

	char *after_number;

	/* A plain number's unit is the variable's. */
	strtod(start, &after_number);
	after_number += strspn(after_number, BLANKS);
	if (!*variable->unit && !equation->is_rate && *after_number == '[' &&
	    !memchr(after_number + 1, '[', text - after_number - 1))
		set_unit(variable, after_number);
	return read_attributes(r, equation->statement, equation->variable, text);
}

static int define_initial(struct reader *r, const struct statement *statement)
{
	const char *text = statement->text;
	char *name = take_name(&text);
	int number = model_find(r->model, name);
	struct variable *state = number == NONE ? NULL : &r->model->variables.items[number];

	free(name);
	if (!state || state->rate == NONE || state->initial != NONE)
		return model_fail(r->model, statement->line, r->e, "%.*s is not a state, or has two initial values",
				  name_length(statement->text), statement->text);
	if (*text++ != '=')
		return unexpected(r, statement, text - 1);
	r->scope.owner = "";
	state->initial = mmt_expression(&r->scope, statement, &text, r->e);
	PUSH(&r->model->states, number);
	return state->initial < 0 ? -1 : *text ? unexpected(r, statement, text) : 0;
}

static int define_all(struct reader *r)
{
	for (size_t i = 0; i < r->equations.count; i++)
		if (define(r, &r->equations.items[i]) < 0)
			return -1;
	return 0;
}

static int read_statements(struct reader *r, const statement_list *statements)
{
	struct model *model = r->model;

	for (size_t i = 0; i < statements->count; i++)
		if (read_statement(r, &statements->items[i]) < 0)
			return -1;
	if (define_all(r) < 0)
		return -1;

	/* The unit of time may be stated after the rates that it scales. */
	if (model->time != NONE && !strcmp(model->variables.items[model->time].unit, "s")) {
		model->ms_per_time_unit = 1000;
		model->protocol.start_ms *= 1000;
		model->protocol.pulse_ms *= 1000;
		model->protocol.bcl_ms *= 1000;
		define_all(r);
	}
	for (size_t i = 0; i < r->inputs.count; i++)
		model->variables.items[r->inputs.items[i]].value = expr_number(&model->graph, 0);
	for (size_t i = 0; i < r->initials.count; i++)
		if (define_initial(r, r->initials.items[i]) < 0)
			return -1;
	return 0;
}

int mmt_read(struct model *model, const struct source *source, struct error *e)
{
	struct reader r = { .model = model, .scope.model = model, .e = e };
	statement_list statements = { 0 };
	int status = mmt_scan(model, &source->text, &statements, e) < 0 ? -1 : read_statements(&r, &statements);

	statements_free(&statements);
	mmt_scope_free(&r.scope);
	free(r.component);
	free(r.equations.items);
	free(r.parents.items);
	free(r.initials.items);
	free(r.inputs.items);
	return status;
}
