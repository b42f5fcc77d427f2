#include "task/field.h"
#include "base/alloc.h"
#include "base/text.h"
#include <stdlib.h>
#include <string.h>

enum { WHOLE, STEM, BASE, FOLDER, BASE_STEM, FIRST_PLUS_EDIT, STEM_OF_STEM = FIRST_PLUS_EDIT, EXTENSION, BEFORE_BASE };

/* How each edit ends its string. */
static const char *const endings[] = { "}", ".}", "/}", "//}", "/.}", "..}", "+.}", "+/}" };

static size_t parse_ending(const char *text, size_t at, const struct template_options *options, struct field *field)
{
	size_t count = options->plus ? COUNT_OF(endings) : FIRST_PLUS_EDIT;

	for (field->edit = 0; field->edit < (int)count; field->edit++)
		if (text_starts(text + at, endings[field->edit]))
			return at + strlen(endings[field->edit]);
	return 0;
}

static size_t parse_name(const char *text, int (*compare)(const char *, const char *, size_t),
			 const struct template_options *options, struct field *field)
{
	for (size_t i = 0; i < options->name_count; i++) {
		const char *name = options->names[i];
		size_t length = name && *name && !compare(text + 1, name, strlen(name))
					? parse_ending(text, 1 + strlen(name), options, field)
					: 0;

		field->position = (long)i + 1;
		if (length)
			return length;
	}
	return 0;
}

static size_t parse_one(const char *text, const struct template_options *options, struct field *field)
{
	size_t length = parse_name(text, strncmp, options, field);
	char *end;

	field->kind = FIELD_ONE;
	if (!length && options->any_case)
		length = parse_name(text, strncasecmp, options, field);
	if (length || !strchr("-123456789", text[1]))
		return length;
	field->position = strtol(text + 1, &end, 10);
	return field->position ? parse_ending(text, end - text, options, field) : 0;
}

size_t field_parse(const char *text, const struct template_options *options, struct field *field)
{
	const char *marker = options->marker ? options->marker : "{}";

	*field = (struct field){ FIELD_ALL, 0, WHOLE };
	if (text_starts(text, marker))
		return strlen(marker);
	if (*text != '{' || text[1] == '}')
		return 0;
	if (text_starts(text, "{#}") || text_starts(text, "{%}")) {
		field->kind = text[1] == '#' ? FIELD_SEQ : FIELD_SLOT;
		return strlen("{#}");
	}
	if (options->plus && text_starts(text, "{##}")) {
		field->kind = FIELD_TOTAL;
		return strlen("{##}");
	}

	size_t length = parse_ending(text, 1, options, field);

	return length ? length : parse_one(text, options, field);
}

/* Where the extension of the file name from base to end starts. */
static const char *stem_end(const char *base, const char *end)
{
	const char *dot = memrchr(base, '.', end - base);

	return dot ? dot : end;
}

/* As dirname(3), which wants a copy to write on. */
static void put_folder(const char *path, struct buffer *to)
{
	size_t end = strlen(path);

	while (end > 1 && path[end - 1] == '/')
		end--;
	while (end > 0 && path[end - 1] != '/')
		end--;
	while (end > 1 && path[end - 1] == '/')
		end--;
	buffer_append(to, end ? path : ".", end ? end : 1);
}

void field_edit(const struct field *field, const char *value, struct buffer *to)
{
	const char *start = value, *end = strchr(value, '\0'), *base = field->edit == WHOLE ? value : basename(value);

	switch (field->edit) {
	case FOLDER:
		put_folder(value, to);
		return;
	case BASE:
		start = base;
		break;
	case BASE_STEM:
		start = base;
		end = stem_end(base, end);
		break;
	case STEM:
		end = stem_end(base, end);
		break;
	case STEM_OF_STEM:
		end = stem_end(base, stem_end(base, end));
		break;
	case EXTENSION:
		start = stem_end(base, end);
		start += start < end;
		break;
	case BEFORE_BASE:
		end = base > value ? base - 1 : value;
		break;
	}
	buffer_append(to, start, end - start);
}
