#include "task/insert.h"
#include "task/shell.h"
#include <ctype.h>
#include <stdio.h>
#include <string.h>

static bool all_are(int (*is)(int), const char *text)
{
	for (const char *at = text; *at; at++)
		if (!is((unsigned char)*at))
			return false;
	return *text;
}

static bool could_end_document(const struct place *place, const char *value)
{
	return *place->delimiter && *value && strstr(place->delimiter, value);
}

static bool can_go_bare(const struct place *place, const char *value)
{
	if (place->always_quote || could_end_document(place, value))
		return false;
	return place->in_pattern ? all_are(isalnum, value) : shell_is_plain(value);
}

static void leave_quotes(struct buffer *text, const struct place *place)
{
	if (place->after_backslash)
		buffer_putc(text, '\\');
	if (place->nesting == IN_SINGLE_QUOTES || place->nesting == IN_DOLLAR_QUOTES)
		buffer_putc(text, '\'');
	if (place->nesting == IN_DOUBLE_QUOTES)
		buffer_putc(text, '"');
}

static void return_to_quotes(struct buffer *text, const struct place *place)
{
	if (place->nesting == IN_DOLLAR_QUOTES)
		buffer_putc(text, '$');
	leave_quotes(text, &(struct place){ .nesting = place->nesting });
}

static void put_reference(struct buffer *text, const struct place *place, const char *name)
{
	bool splits_words = place->nesting != IN_DOCUMENT && place->nesting != IN_ARITHMETIC;

	leave_quotes(text, place);
	buffer_printf(text, splits_words ? "\"${%s}\"" : "${%s}", name);
	return_to_quotes(text, place);
}

static void put_through_variable(struct insertion *to, const struct place *place, const char *value)
{
	char name[32];

	snprintf(name, sizeof name, "_value%d", ++to->variable_count);
	buffer_printf(&to->assignments, "%s=", name);
	shell_quote(&to->assignments, value);
	buffer_puts(&to->assignments, "; ");
	put_reference(to->text, place, name);
}

int insert_value(struct insertion *to, const struct place *place, const char *value, struct error *e)
{
	if (place->nesting == IN_ARITHMETIC && !all_are(isdigit, value + (*value == '-' || *value == '+')))
		return error_set(e, "\"%.80s\" is not an integer, and would stand in shell arithmetic", value);
	if (place->nesting == IN_RAW_DOCUMENT && (strchr(value, '\n') || could_end_document(place, value)))
		return error_set(e, "\"%.80s\" could end the here-document; leave its delimiter unquoted", value);

	if (place->nesting == IN_COMMENT) {
		buffer_puts(to->text, shell_is_plain(value) ? value : "...");
	} else if (place->nesting == IN_ARITHMETIC || place->nesting == IN_RAW_DOCUMENT || can_go_bare(place, value)) {
		buffer_puts(to->text, value);
	} else if (place->indirect) {
		put_through_variable(to, place, value);
	} else {
		leave_quotes(to->text, place);
		shell_quote(to->text, value);
		return_to_quotes(to->text, place);
	}
	return 0;
}

int insert_number_variable(struct insertion *to, const struct place *place, const char *name, struct error *e)
{
	if (place->nesting == IN_RAW_DOCUMENT)
		return error_set(e, "%s cannot reach a here-document whose delimiter is quoted", name);
	put_reference(to->text, place, name);
	return 0;
}
