#include "math/expr_parse.h"
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NESTING = 500 };

struct parser {
	struct expr_graph *graph;
	const struct expr_language *language;
	const char *at;
	int depth;
	struct error *e;
};

static int parse_above(struct parser *, int precedence);

static bool in_name(char c)
{
	return isalnum((unsigned char)c) || c == '_' || c == '.';
}

static char peek(struct parser *p)
{
	while (isspace((unsigned char)*p->at))
		p->at++;
	return *p->at;
}

static bool accept(struct parser *p, char c)
{
	if (peek(p) != c)
		return false;
	p->at++;
	return true;
}

static int expected(struct parser *p, const char *what)
{
	if (!peek(p))
		return error_set(p->e, "expected %s at the end", what);
	return error_set(p->e, "expected %s at \"%.*s\"", what, (int)fmin(20, strcspn(p->at, "\r\n")), p->at);
}

/* The longest operator that comes next, without taking it. */
static const struct expr_operator *next_operator(struct parser *p, bool prefix)
{
	const struct expr_operator *best = NULL;

	peek(p);
	for (const struct expr_operator *op = p->language->operators; op->text; op++) {
		size_t length = strlen(op->text);

		if ((op->fixity == EXPR_PREFIX) != prefix || strncmp(p->at, op->text, length))
			continue;
		if (in_name(op->text[0]) && in_name(p->at[length]))
			continue;
		if (!best || length > strlen(best->text))
			best = op;
	}
	return best;
}

static int parse_number(struct parser *p)
{
	char *end;
	double value = strtod(p->at, &end);

	if (end == p->at || !isfinite(value))
		return expected(p, "a finite number");
	p->at = end;
	if (p->language->units && accept(p, '[')) {
		p->at += strcspn(p->at, "]");
		if (!accept(p, ']'))
			return expected(p, "] after the unit");
	}
	return expr_number(p->graph, value);
}

static int parse_call(struct parser *p, const char *name)
{
	const struct expr_language *language = p->language;
	ARRAY(int) arguments = { 0 };
	int node = 0;

	if (peek(p) != ')')
		do {
			node = parse_above(p, 0);
			PUSH(&arguments, node);
		} while (node >= 0 && accept(p, ','));
	if (node >= 0 && !accept(p, ')'))
		node = expected(p, "a comma or )");
	if (node >= 0 && language->call)
		node = language->call(language->context, name, arguments.items, (int)arguments.count, p->e);
	else if (node >= 0)
		node = expr_call(p->graph, name, arguments.items, (int)arguments.count, p->e);
	free(arguments.items);
	return node;
}

static int parse_name(struct parser *p)
{
	const char *start = p->at;

	while (in_name(*p->at))
		p->at++;

	char *name = alloc_printf("%.*s", (int)(p->at - start), start);
	bool call = accept(p, '(');
	int node = call ? parse_call(p, name) : p->language->name(p->language->context, name, p->e);

	if (node < 0 && !call)
		p->at = start;
	free(name);
	return node;
}

static int parse_operand(struct parser *p)
{
	const struct expr_operator *prefix = next_operator(p, true);
	int node;

	if (prefix) {
		p->at += strlen(prefix->text);
		node = parse_above(p, prefix->precedence);
		return node < 0 ? -1 : expr_call(p->graph, prefix->function, &node, 1, p->e);
	}
	if (accept(p, '(')) {
		node = parse_above(p, 0);
		return node < 0 || accept(p, ')') ? node : expected(p, ")");
	}
	if (isdigit((unsigned char)*p->at) || *p->at == '.')
		return parse_number(p);
	return in_name(*p->at) ? parse_name(p) : expected(p, "a number, a name or (");
}

/* An operand, and whatever is joined to it by operators that bind tighter than this. */
static int parse_above(struct parser *p, int precedence)
{
	if (++p->depth > MOST_NESTING)
		return error_set(p->e, "nested more than %d deep", MOST_NESTING);

	int left = parse_operand(p);
	const struct expr_operator *op;

	while (left >= 0 && (op = next_operator(p, false)) && op->precedence > precedence) {
		p->at += strlen(op->text);

		int right = parse_above(p, op->precedence - (op->fixity == EXPR_RIGHT));

		left = right < 0 ? -1 : expr_call(p->graph, op->function, (int[]){ left, right }, 2, p->e);
	}
	p->depth--;
	return left;
}

int expr_parse(struct expr_graph *graph, const struct expr_language *language, const char **text, struct error *e)
{
	struct parser p = { .graph = graph, .language = language, .at = *text, .e = e };
	int node = parse_above(&p, 0);

	peek(&p);
	*text = p.at;
	return node;
}
