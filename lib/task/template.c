#include "task/template.h"
#include "base/alloc.h"
#include "base/text.h"
#include "task/field.h"
#include "task/insert.h"
#include "task/shell.h"
#include <stdlib.h>
#include <string.h>

/* A stretch of the source: literal text, or a field. */
struct part {
	size_t start, length;
	bool is_field, separates; /* the second: blanks or operators between words */
	struct field field;
	struct place place;
};

struct template
{
	struct buffer source;
	ARRAY(struct part) parts;
	bool plain, repeat_word, has_fields;
};

static void put_quoted_stretch(struct buffer *source, const char *from, const char *to)
{
	char *stretch = alloc_printf("%.*s", (int)(to - from), from);

	shell_put_word(source, stretch);
	free(stretch);
}

/* Quote all of a word but its replacement strings. */
static void put_quoted_word(struct buffer *source, const char *word, const struct template_options *options)
{
	const char *literal = word, *at = word;
	struct field field;

	while (*at) {
		size_t length = field_parse(at, options, &field);

		if (length && at > literal)
			put_quoted_stretch(source, literal, at);
		buffer_append(source, at, length);
		at += length ? length : 1;
		literal = length ? at : literal;
	}
	if (at > literal || at == word)
		put_quoted_stretch(source, literal, at);
}

static void add_literal(struct template *template, size_t start, size_t length, bool separates)
{
	struct part *last = template->parts.count ? &template->parts.items[template->parts.count - 1] : NULL;

	if (last && !last->is_field && last->separates == separates)
		last->length += length;
	else
		PUSH(&template->parts, (struct part){ .start = start, .length = length, .separates = separates });
}

static int refuse_unclear(const char *at, const struct quoting *quoting, const struct template_options *options,
			  struct error *e)
{
	struct template_options exact = *options;
	struct field field;

	exact.any_case = false;

	int length = *at == '$' && quoting_expands(quoting) ? (int)field_parse(at + 1, &exact, &field) : 0;

	if (length)
		return error_set(e,
				 "$%.*s is ambiguous: write %.*s for the value, \\$%.*s for a dollar sign before it, "
				 "or a shell variable without braces",
				 length, at + 1, length, at + 1, length, at + 1);
	if (*at == '{' && at[1 + strspn(at + 1, "-0123456789")] == '=' && strstr(at, "=}"))
		return error_set(e, "{= =} needs Perl, and is not supported");
	return 0;
}

static int refuse_unknown_name(const char *at, const struct template_options *options, struct error *e)
{
	int length = *at == '{' ? (int)shell_name_length(at + 1) : 0;

	if (!length || at[1 + length] != '}')
		return 0;

	char *name = alloc_printf("%.*s", length, at + 1);
	struct suggestion nearest = { .typed = name };

	for (size_t i = 0; i < options->name_count; i++)
		if (options->names[i])
			suggestion_offer(&nearest, options->names[i]);
	if (nearest.best)
		error_set(e, "{%s} names no value; did you mean {%s}?", name, nearest.best);
	else
		error_set(e, "{%s} names no value; quote it if it is to stay as it is", name);
	free(name);
	return -1;
}

static int split(struct template *template, const struct template_options *options, struct error *e)
{
	struct quoting quoting = { 0 };

	template->parts.count = 0;
	for (size_t start = 0, length; start < template->source.size; start += length) {
		const char *at = template->source.data + start;
		struct part part = { .start = start, .is_field = true };

		length = field_parse(at, options, &part.field);
		if (length) {
			part.place = quoting_place(&quoting, at, length);
			template->has_fields = true;
			PUSH(&template->parts, part);
		} else if (options->plain) {
			add_literal(template, start, length = 1, false);
		} else {
			bool separates = quoting_between_words(&quoting, at);

			if (refuse_unclear(at, &quoting, options, e) ||
			    (options->check_names && !quoting.depth && refuse_unknown_name(at, options, e)))
				return -1;
			add_literal(template, start, length = quoting_step(&quoting, at), separates);
		}
	}
	return 0;
}

struct template *template_parse(const char *const *words, const struct template_options *options, struct error *e)
{
	struct template *template = NEW(struct template, 1);

	template->plain = options->plain;
	template->repeat_word = options->repeat_word;
	for (size_t i = 0; words[i]; i++) {
		buffer_puts(&template->source, i ? " " : "");
		if (options->quote_words)
			put_quoted_word(&template->source, words[i], options);
		else
			buffer_puts(&template->source, words[i]);
	}

	int status = split(template, options, e);

	if (!status && !template->has_fields && options->append) {
		buffer_printf(&template->source, " %s", options->marker ? options->marker : "{}");
		status = split(template, options, e);
		template->has_fields = false;
	}
	if (!status)
		return template;
	template_free(template);
	return NULL;
}

void template_free(struct template *template)
{
	if (!template)
		return;
	buffer_free(&template->source);
	free(template->parts.items);
	free(template);
}

bool template_has_fields(const struct template *template)
{
	return template->has_fields;
}

struct rendering {
	const struct template *template;
	const struct template_values *values;
	struct insertion insertion;
	struct buffer value;
};

static int put_value(struct rendering *r, const struct place *place, const char *value, struct error *e)
{
	if (!r->template->plain)
		return insert_value(&r->insertion, place, value, e);
	buffer_puts(r->insertion.text, value);
	return 0;
}

/* Values from first to before end: each a word, or one piece of text where there can be only one. */
static int put_values(struct rendering *r, const struct part *part, size_t first, size_t end, struct error *e)
{
	bool as_words = part->place.nesting == IN_COMMAND && !part->place.one_word;

	buffer_clear(&r->value);
	for (size_t i = first; i < end; i++) {
		field_edit(&part->field, r->values->items[i], &r->value);
		if (as_words || i + 1 == end) {
			if (put_value(r, &part->place, r->value.data, e))
				return -1;
			buffer_clear(&r->value);
		}
		if (i + 1 < end)
			buffer_putc(as_words ? r->insertion.text : &r->value, ' ');
	}
	/* Nothing at all between quotes would let a backslash or a variable's name reach what follows. */
	return first == end && !as_words ? put_value(r, &part->place, "", e) : 0;
}

static int put_field(struct rendering *r, const struct part *part, struct error *e)
{
	const struct template_values *values = r->values;
	const struct field *field = &part->field;
	char number[NUMBER_TEXT_SIZE];

	if (field->kind == FIELD_ALL)
		return put_values(r, part, 0, values->count, e);
	if (field->kind == FIELD_ONE) {
		size_t i = field->position > 0 ? (size_t)field->position - 1 : values->count + field->position;

		return i < values->count ? put_values(r, part, i, i + 1, e) : put_values(r, part, 0, 0, e);
	}
	if (field->kind == FIELD_SLOT && !values->slot && !r->template->plain)
		return insert_number_variable(&r->insertion, &part->place, "PARALLEL_JOBSLOT", e);
	*format_integer(number, field->kind == FIELD_SEQ     ? values->seq
				: field->kind == FIELD_TOTAL ? values->total
							     : (uint64_t)values->slot) = '\0';
	return put_value(r, &part->place, number, e);
}

static bool repeats(const struct template *template, const struct part *part)
{
	return template->repeat_word && part->is_field && part->field.kind == FIELD_ALL && !part->place.nested &&
	       part->place.nesting <= IN_DOUBLE_QUOTES && !part->place.one_word;
}

/* The parts from first to before end, with value number "copy" in the fields that repeat. */
static int put_word(struct rendering *r, const struct part *first, const struct part *end, size_t copy, struct error *e)
{
	for (const struct part *part = first; part < end; part++) {
		if (!part->is_field)
			buffer_append(r->insertion.text, r->template->source.data + part->start, part->length);
		else if (repeats(r->template, part) ? put_values(r, part, copy, copy + 1, e) : put_field(r, part, e))
			return -1;
	}
	return 0;
}

static int put_words(struct rendering *r, struct error *e)
{
	const struct part *parts = r->template->parts.items;

	for (size_t first = 0, end = 0; first < r->template->parts.count; first = end) {
		size_t copies = 1;

		for (; end < r->template->parts.count && parts[end].separates == parts[first].separates; end++)
			if (repeats(r->template, &parts[end]))
				copies = r->values->count;
		for (size_t copy = 0; copy < copies; copy++) {
			if (copy)
				buffer_putc(r->insertion.text, ' ');
			if (put_word(r, parts + first, parts + end, copy, e))
				return -1;
		}
	}
	return 0;
}

int template_render(const struct template *template, const struct template_values *values, struct buffer *to,
		    struct error *e)
{
	struct rendering r = { .template = template, .values = values, .insertion.text = to };
	struct buffer *assignments = &r.insertion.assignments;
	size_t start = to->size;

	buffer_puts(to, "");

	int status = put_words(&r, e);

	if (assignments->size) {
		buffer_puts(assignments, to->data + start);
		to->size = start;
		buffer_puts(to, assignments->data);
	}
	buffer_free(assignments);
	buffer_free(&r.value);
	return status;
}
