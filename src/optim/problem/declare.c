#include "problem/declare.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/alloc.h"

#define LARGEST_INTEGER 1e12 /* so that the middle of each bin is still a double of its own */
#define LARGEST_REAL 1e300

static int check_name(const struct problem *problem, const char *name, struct error *e)
{
	bool plain = *name && !isdigit((unsigned char)*name) && !strchr(".-", *name) && !text_ends(name, ".");

	for (const unsigned char *c = (const unsigned char *)name; *c; c++)
		plain &= isalnum(*c) || strchr("_.-", *c) || *c > 127;
	if (!plain)
		return error_set(e, "\"%s\" is no name: use a letter, then letters, digits, _, . and -", name);
	for (size_t i = 0; i < problem->n; i++)
		if (strcmp(problem->variables[i].name, name) == 0)
			return error_set(e, "%s is declared twice", name);
	return problem->n < MAX_VARIABLES ? 0 : error_set(e, "there are more than %d variables", MAX_VARIABLES);
}

static int set_range(struct variable *v, const char *kind, struct error *e)
{
	if (strcasecmp(kind, "log") == 0)
		v->kind = VARIABLE_LOG;
	else if (strcasecmp(kind, "int") == 0 || strcasecmp(kind, "integer") == 0)
		v->kind = VARIABLE_INT;
	else if (*kind && strcasecmp(kind, "real") != 0 && strcasecmp(kind, "none") != 0)
		return error_set(e, "the kind is real, log or int, not \"%s\"", kind);
	double largest = v->kind == VARIABLE_INT ? LARGEST_INTEGER : LARGEST_REAL;

	if (v->low > v->high)
		return error_set(e, "the lower bound is above the upper");
	if (v->low < -largest || v->high > largest)
		return error_set(e, "the bounds must lie within %g of zero", largest);
	if (v->kind == VARIABLE_LOG && v->low <= 0)
		return error_set(e, "a log variable needs bounds above zero");
	if (v->kind == VARIABLE_INT && (v->low != floor(v->low) || v->high != floor(v->high)))
		return error_set(e, "an int variable needs whole bounds");
	if (v->kind == VARIABLE_INT || v->low == v->high)
		v->levels = (size_t)(v->high - v->low) + 1;
	return 0;
}

static ptrdiff_t find_label(const struct variable *v, const char *text)
{
	for (size_t l = 0; l < v->levels; l++)
		if (strcmp(v->labels[l], text) == 0)
			return (ptrdiff_t)l;
	return -1;
}

static int set_labels(const struct problem *problem, struct variable *v, const char *list, struct error *e)
{
	size_t others = 0;

	for (size_t i = 0; i < problem->n; i++)
		others += problem->variables[i].labels ? problem->variables[i].levels : 0;
	v->kind = VARIABLE_CATEGORY;
	v->labels = NEW(char *, strlen(list) + 1);
	for (char *rest = alloc_text(list); rest; v->levels++) {
		char *label = text_trim(strsep(&rest, ","));

		if (!*label || strpbrk(label, "\t\r\n") || find_label(v, label) >= 0)
			return error_set(e, "a label is empty, is given twice, or holds a tab or a line end");
		if (others + v->levels == MAX_LABELS)
			return error_set(e, "there are more than %d labels in all", MAX_LABELS);
		v->labels[v->levels] = label;
	}
	v->high = (double)v->levels - 1;
	return 0;
}

static int parse_range(struct variable *v, char *text, struct error *e)
{
	const char *low = strsep(&text, ":"), *high = strsep(&text, ":");

	if (!parse_real(low, &v->low) || !parse_real(high, &v->high))
		return error_set(e, "wanted two numbers, LOW:HIGH, with a point as the decimal mark");
	return set_range(v, text ? text_trim(text) : "", e);
}

static void add(struct problem *problem, const struct variable *v)
{
	problem->variables = alloc_resize(problem->variables, problem->n + 1, sizeof *v);
	problem->variables[problem->n++] = *v;
}

int declare_variable(struct problem *problem, const char *declaration, struct error *e)
{
	char *text = alloc_text(declaration);
	struct variable v = { .name = text_trim(strsep(&text, "=")) };
	double constant;

	if (!text)
		return error_set(e, "wanted NAME=LOW:HIGH or NAME=LABEL,LABEL");
	text = text_trim(text);
	bool has_comma = strchr(text, ','), has_colon = strchr(text, ':'), numeric = strchr("+-.0123456789", *text);

	if (check_name(problem, v.name, e) < 0)
		return -1;
	if (numeric && !has_colon && !has_comma && !parse_real(text, &constant))
		return error_set(e, "write a range as LOW:HIGH");
	if ((has_colon && (numeric || !has_comma) ? parse_range(&v, text, e) : set_labels(problem, &v, text, e)) < 0)
		return -1;
	add(problem, &v);
	return 0;
}

enum { NAME, LOW, HIGH, KIND, LABELS, COLUMNS };

static int declare_row(struct problem *problem, struct table *table, struct error *e)
{
	struct variable v = { .name = alloc_text(table_text(table, NAME)), .low = NAN, .high = NAN };
	const char *labels = table_text(table, LABELS);
	struct error cause;

	if (table_real(table, LOW, &v.low, e) < 0 || table_real(table, HIGH, &v.high, e) < 0)
		return -1;
	if (*labels ? !isnan(v.low) || !isnan(v.high) : isnan(v.low) || isnan(v.high))
		return table_fail(table, e, "%s needs either the columns low and high, or labels", v.name);
	if (check_name(problem, v.name, &cause) < 0 ||
	    (*labels ? set_labels(problem, &v, labels, &cause) : set_range(&v, table_text(table, KIND), &cause)) < 0)
		return table_fail(table, e, "%s", cause.text);
	add(problem, &v);
	return 0;
}

int declare_table(struct problem *problem, const char *path, struct error *e)
{
	static const struct column columns[COLUMNS + 1] = {
		[NAME] = { .name = "name|variable|parameter|var" },
		[LOW] = { "low|lower|min|lo|lb", .optional = true },
		[HIGH] = { "high|upper|max|hi|ub", .optional = true },
		[KIND] = { "kind|type|scale|transform", .optional = true },
		[LABELS] = { "labels|values|choices", .optional = true },
	};
	struct table *table = table_open(path, columns, e);
	int status;

	if (!table)
		return -1;
	while ((status = table_next(table, e)) > 0 && (status = declare_row(problem, table, e)) == 0)
		;
	table_close(table);
	return status;
}

void variable_describe(const struct variable *v, struct buffer *out)
{
	static const char *const suffix[] = { [VARIABLE_REAL] = "", [VARIABLE_LOG] = ":log", [VARIABLE_INT] = ":int" };
	char low[NUMBER_TEXT_SIZE], high[NUMBER_TEXT_SIZE];

	buffer_printf(out, "%s=", v->name);
	if (!v->labels)
		buffer_printf(out, "%s:%s%s", format_real(low, v->low), format_real(high, v->high), suffix[v->kind]);
	for (size_t l = 0; v->labels && l < v->levels; l++)
		buffer_printf(out, "%s%s", l ? "," : "", v->labels[l]);
}

static int read_value(const struct variable *v, struct table *table, int column, double *value, struct error *e)
{
	const char *text = table_text(table, column);

	if (v->labels) {
		*value = (double)find_label(v, text);
		return *value < 0 ? table_fail(table, e, "%s has no label \"%s\"", v->name, text) : 0;
	}
	if (table_real(table, column, value, e) < 0)
		return -1;
	if (!(*value >= v->low && *value <= v->high))
		return table_fail(table, e, "%s = %s is outside its bounds", v->name, text);
	if (v->kind == VARIABLE_INT && *value != floor(*value))
		return table_fail(table, e, "%s = %s is not a whole number", v->name, text);
	*value = variable_rounded(v, *value);
	return 0;
}

int point_read_values(const struct problem *problem, struct point *p, struct table *table, int first, struct error *e)
{
	for (size_t i = 0; i < problem->n; i++)
		if (read_value(&problem->variables[i], table, first + (int)i, &p->value[i], e) < 0)
			return -1;
	point_locate(problem, p);
	return 0;
}

int points_read(const struct problem *problem, const char *path, struct points *points, struct error *e)
{
	struct column *columns = NEW(struct column, problem->n + 1);
	int status = -1;

	for (size_t i = 0; i < problem->n; i++)
		columns[i].name = problem->variables[i].name;
	struct table *table = table_open(path, columns, e);

	while (table && (status = table_next(table, e)) > 0) {
		points_add(points, point_create(problem));
		if ((status = point_read_values(problem, points->at[points->count - 1], table, 0, e)) < 0)
			break;
	}
	if (table)
		table_close(table);
	free(columns);
	return status;
}
