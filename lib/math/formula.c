#include "math/formula.h"
#include "math/expr_parse.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NODES = 4096 };

struct formula {
	struct expr_graph graph;
	const char *const *names; /* while it is parsed */
	int root;
};

static const struct expr_operator operators[] = {
	{ "or", EXPR_LEFT, 1, "or" },     { "||", EXPR_LEFT, 1, "or" },
	{ "and", EXPR_LEFT, 2, "and" },   { "&&", EXPR_LEFT, 2, "and" },
	{ "not", EXPR_PREFIX, 3, "not" }, { "!", EXPR_PREFIX, 3, "not" },
	{ "<", EXPR_LEFT, 4, "lt" },      { "<=", EXPR_LEFT, 4, "leq" },
	{ ">", EXPR_LEFT, 4, "gt" },      { ">=", EXPR_LEFT, 4, "geq" },
	{ "==", EXPR_LEFT, 4, "eq" },     { "!=", EXPR_LEFT, 4, "neq" },
	{ "+", EXPR_LEFT, 5, "plus" },    { "-", EXPR_LEFT, 5, "minus" },
	{ "*", EXPR_LEFT, 6, "times" },   { "/", EXPR_LEFT, 6, "divide" },
	{ "%", EXPR_LEFT, 6, "mod" },     { "+", EXPR_PREFIX, 7, "plus" },
	{ "-", EXPR_PREFIX, 7, "minus" }, { "^", EXPR_RIGHT, 8, "pow" },
	{ "**", EXPR_RIGHT, 8, "pow" },   { 0 },
};

static int node_of_name(void *context, const char *name, struct error *e)
{
	struct formula *formula = context;

	for (int i = 0; formula->names[i]; i++)
		if (!strcmp(formula->names[i], name))
			return expr_input(&formula->graph, i);
	if (!strcmp(name, "pi"))
		return expr_number(&formula->graph, M_PI);
	if (!strcmp(name, "e"))
		return expr_number(&formula->graph, M_E);
	return error_set(e, "unknown name \"%s\"", name);
}

struct formula *formula_parse(const char *text, const char *const *names, struct error *e)
{
	struct formula *formula = NEW(struct formula, 1);
	const struct expr_language language = { .operators = operators, .name = node_of_name, .context = formula };

	formula->names = names;
	formula->root = expr_parse(&formula->graph, &language, &text, e);
	if (formula->root >= 0 && *text)
		formula->root = error_set(e, "expected an operator at \"%.20s\"", text);
	if (formula->root >= 0 && formula->graph.nodes.count > MOST_NODES)
		formula->root = error_set(e, "more than %d terms", MOST_NODES);
	if (formula->root >= 0)
		return formula;
	formula_free(formula);
	return NULL;
}

void formula_free(struct formula *formula)
{
	if (formula)
		expr_free(&formula->graph);
	free(formula);
}

double formula_evaluate(const struct formula *formula, const double *values)
{
	double of_node[MOST_NODES];

	expr_evaluate(&formula->graph, values, of_node);
	return of_node[formula->root];
}
