#include "evaluator/form.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "io/input.h"

char pest_marker(const char *text, const char *tag, const char *other_tag, size_t *first)
{
	const char *line = text + (text_starts(text, "\xef\xbb\xbf") ? 3 : 0);

	line += strspn(line, " \t");
	if (strncasecmp(line, tag, 3) != 0 && strncasecmp(line, other_tag, 3) != 0)
		return 0;
	const char *marker = line + 3 + strspn(line + 3, " \t");

	if (!ispunct((unsigned char)*marker))
		return 0;
	const char *end = marker + 1 + strspn(marker + 1, " \t\r");

	if (*end != '\n')
		return 0;
	*first = (size_t)(end + 1 - text);
	return *marker;
}

/* The variable with exactly this name; else, if allowed, one with it in another letter case; else -1. */
static ptrdiff_t find_variable(const struct problem *problem, const char *name, size_t length, bool any_case)
{
	ptrdiff_t found = -1;

	for (size_t i = 0; i < problem->n; i++) {
		const char *known = problem->variables[i].name;

		if (strlen(known) == length && strncmp(known, name, length) == 0)
			return (ptrdiff_t)i;
		if (any_case && strlen(known) == length && strncasecmp(known, name, length) == 0)
			found = (ptrdiff_t)i;
	}
	return found;
}

/* Braces around anything but a variable's name are text. */
static void find_named_fields(struct form *form, const struct problem *problem)
{
	const char *text = form->text.data, *end = text + form->text.size;

	for (const char *open = text; (open = memchr(open, '{', (size_t)(end - open))); open++) {
		size_t length = strcspn(open + 1, "{}\n"), start = (size_t)(open - text);
		ptrdiff_t variable = open[1 + length] == '}' ? find_variable(problem, open + 1, length, false) : -1;

		if (variable >= 0)
			PUSH(&form->fields, (struct form_field){ start, start + length + 2, (size_t)variable });
	}
}

/* A real is written with a decimal point, or a Fortran format would put one in for itself. */
static const char *field_text(const struct variable *v, double value, char text[NUMBER_TEXT_SIZE + 1])
{
	const char *plain = variable_text(v, value, text);

	if ((v->kind == VARIABLE_REAL || v->kind == VARIABLE_LOG) && !strchr(text, '.')) {
		char *exponent = text + strcspn(text, "e");

		memmove(exponent + 1, exponent, strlen(exponent) + 1);
		*exponent = '.';
	}
	return plain;
}

static bool narrow(struct variable *v, size_t width)
{
	char text[NUMBER_TEXT_SIZE + 1];
	bool fits = true;

	v->width = v->width ? MIN(v->width, width) : width;
	for (size_t l = 0; v->labels && l < v->levels; l++)
		fits &= strlen(v->labels[l]) <= width;
	for (int end = 0; end < 2 && !v->labels; end++) {
		double bound = end ? v->high : v->low;

		fits &= strlen(field_text(v, bound, text)) <= width && strtod(text, NULL) == bound;
	}
	/* Room for -1.e-05, which may lie between any bounds. */
	return fits && (v->levels || width >= (v->low < 0 ? 7u : 6u));
}

static int add_pest_field(struct form *form, struct problem *problem, const char *open, const char *close,
			  struct error *e)
{
	char *inside = strndup(open + 1, (size_t)(close - open - 1));
	const char *name = text_trim(inside);
	ptrdiff_t variable = find_variable(problem, name, strlen(name), true);
	size_t start = (size_t)(open - form->text.data), width = (size_t)(close + 1 - open);
	int status = 0;

	if (variable < 0)
		status = error_set(e, "no variable is named \"%s\"", name);
	else if (!narrow(&problem->variables[variable], width))
		status = error_set(e, "a field of %zu characters is too narrow for the values of %s", width, name);
	else
		PUSH(&form->fields, (struct form_field){ start, start + width, (size_t)variable });
	free(inside);
	return status;
}

static int find_pest_fields(struct form *form, struct problem *problem, char marker, const char *path, struct error *e)
{
	const char stops[] = { marker, '\n', '\0' };
	size_t line = 2;

	for (const char *at = form->text.data + form->first; (at = strpbrk(at, stops)); at++) {
		line += *at == '\n';
		if (*at == '\n')
			continue;
		const char *close = at + 1 + strcspn(at + 1, stops);

		if (*close != marker)
			return error_set(e, "%s:%zu: a field has no closing %c", path, line, marker);
		if (add_pest_field(form, problem, at, close, e) < 0)
			return error_prefix(e, "%s:%zu", path, line);
		at = close;
	}
	return 0;
}

int form_read(struct form *form, const char *path, struct problem *problem, struct error *e)
{
	*form = (struct form){ 0 };
	buffer_puts(&form->text, "");
	if (input_slurp(path, &form->text, e) < 0)
		return -1;
	char marker = pest_marker(form->text.data, "ptf", "jtf", &form->first);

	form->fixed_width = marker;
	if (!marker)
		find_named_fields(form, problem);
	else if (find_pest_fields(form, problem, marker, path, e) < 0)
		return -1;
	return form->fields.count ? 0 : error_set(e, "%s: no field names a variable", path);
}

void form_fill(const struct form *form, const struct problem *problem, const struct point *p, struct buffer *out)
{
	size_t done = form->first;
	char text[NUMBER_TEXT_SIZE + 1];

	for (size_t k = 0; k < form->fields.count; k++) {
		const struct form_field *field = &form->fields.items[k];
		const struct variable *v = &problem->variables[field->variable];
		double value = p->value[field->variable];

		buffer_append(out, form->text.data + done, field->start - done);
		if (form->fixed_width)
			buffer_printf(out, "%*s", (int)(field->end - field->start), field_text(v, value, text));
		else
			buffer_puts(out, variable_text(v, value, text));
		done = field->end;
	}
	buffer_append(out, form->text.data + done, form->text.size - done);
}
