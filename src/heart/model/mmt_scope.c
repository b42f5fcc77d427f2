#include "model/mmt_scope.h"
#include "math/expr_parse.h"
#include <stdlib.h>
#include <string.h>

enum { MOST_CALL_DEPTH = 16, MOST_EXPANSIONS = 100000 };

struct frame {
	const char *parameters; /* "(a, b)..." */
	const int *arguments;
	int depth;
};

/* Unlike most languages: ^ groups from the left, and "and" binds no tighter than "or". */
static const struct expr_operator operators[] = {
	{ "and", EXPR_LEFT, 1, "and" },
	{ "or", EXPR_LEFT, 1, "or" },
	{ "<", EXPR_LEFT, 2, "lt" },
	{ "<=", EXPR_LEFT, 2, "leq" },
	{ ">", EXPR_LEFT, 2, "gt" },
	{ ">=", EXPR_LEFT, 2, "geq" },
	{ "==", EXPR_LEFT, 2, "eq" },
	{ "!=", EXPR_LEFT, 2, "neq" },
	{ "+", EXPR_LEFT, 3, "plus" },
	{ "-", EXPR_LEFT, 3, "minus" },
	{ "*", EXPR_LEFT, 4, "times" },
	{ "/", EXPR_LEFT, 4, "divide" },
	{ "//", EXPR_LEFT, 4, "quotient" },
	{ "%", EXPR_LEFT, 4, "mod" },
	{ "+", EXPR_PREFIX, 5, "plus" },
	{ "-", EXPR_PREFIX, 5, "minus" },
	{ "not", EXPR_PREFIX, 5, "not" },
	{ "^", EXPR_LEFT, 6, "pow" },
	{ 0 },
};

static int parse(struct mmt_scope *, const char **text, struct error *);

/* The position of the name in "(a, b)", or the number of names there if it is not among them. */
static int parameter_position(const char *list, const char *name)
{
	int position = 0;

	for (list += strspn(list, "( \t\n"); name_length(list); position++) {
		int length = name_length(list);

		if (!strncmp(list, name, length) && !name[length])
			break;
		list += length + strspn(list + length, ", \t\n");
	}
	return position;
}

/* A name is looked for among the owner's children, then its ancestors' children, then the component's aliases. */
static int find_variable(const struct mmt_scope *scope, const char *name)
{
	int found = strchr(name, '.') ? model_find(scope->model, name) : NONE;

	for (size_t length = strlen(scope->owner); found == NONE && length > 0; length--) {
		if (scope->owner[length] && scope->owner[length] != '.')
			continue;

		char *full = alloc_printf("%.*s.%s", (int)length, scope->owner, name);
		ptrdiff_t alias = map_find(&scope->aliases, full, strlen(full));

		found = model_find(scope->model, alias < 0 ? full : scope->alias_targets.items[alias]);
		free(full);
	}
	return found;
}

static int node_of_name(void *context, const char *name, struct error *e)
{
	const struct mmt_scope *scope = context;
	const struct frame *frame = scope->frame;

	if (frame && parameter_position(frame->parameters, name) < parameter_position(frame->parameters, ""))
		return frame->arguments[parameter_position(frame->parameters, name)];

	int variable = frame ? NONE : find_variable(scope, name);

	return variable == NONE ? error_set(e, "unknown name \"%s\"", name) : model_value(scope->model, variable);
}

static int derivative(struct model *model, const int *arguments, int count, struct error *e)
{
	const struct expr_node *node = count == 1 ? &model->graph.nodes.items[arguments[0]] : NULL;

	if (!node || node->op != EXPR_INPUT || node->operand[0] % 2)
		return error_set(e, "dot takes the name of a state");
	return model_scaled(model, model_rate(model, node->operand[0] / 2), model->ms_per_time_unit);
}

static int expand(struct mmt_scope *scope, const char *definition, const int *arguments, int count, struct error *e)
{
	const struct frame *outer = scope->frame;
	const struct frame frame = { definition + name_length(definition), arguments, outer ? outer->depth + 1 : 0 };
	const char *body = strchr(definition, '=') + 1;
	int wanted = parameter_position(frame.parameters, "");

	if (count != wanted)
		return error_set(e, "%.*s takes %d arguments", name_length(definition), definition, wanted);
	if (frame.depth > MOST_CALL_DEPTH || ++scope->expansions > MOST_EXPANSIONS)
		return error_set(e, "%.*s calls itself, or too much else", name_length(definition), definition);
	scope->frame = &frame;

	int node = parse(scope, &body, e);

	scope->frame = outer;
	return node < 0 || !*body ? node : error_set(e, "expected an operator at \"%.20s\"", body);
}

static int node_of_call(void *context, const char *name, const int *arguments, int count, struct error *e)
{
	struct mmt_scope *scope = context;

	if (!strcmp(name, "dot"))
		return derivative(scope->model, arguments, count, e);
	for (size_t i = 0; i < scope->functions.count; i++) {
		const char *definition = scope->functions.items[i];

		if (name_length(definition) == (int)strlen(name) && !strncmp(definition, name, strlen(name)))
			return expand(scope, definition, arguments, count, e);
	}
	return expr_call(&scope->model->graph, name, arguments, count, e);
}

static int parse(struct mmt_scope *scope, const char **text, struct error *e)
{
	const struct expr_language language = { operators, true, node_of_name, node_of_call, scope };

	return expr_parse(&scope->model->graph, &language, text, e);
}

int mmt_expression(struct mmt_scope *scope, const struct statement *statement, const char **text, struct error *e)
{
	int node = parse(scope, text, e), line = statement->line;

	if (node >= 0)
		return node;
	for (const char *at = statement->text; at < *text; at++)
		line += *at == '\n';
	return error_prefix(e, "%s:%d", scope->model->path, line);
}

void mmt_scope_free(struct mmt_scope *scope)
{
	for (size_t i = 0; i < scope->alias_targets.count; i++)
		free(scope->alias_targets.items[i]);
	free(scope->alias_targets.items);
	free(scope->functions.items);
	map_free(&scope->aliases);
}
