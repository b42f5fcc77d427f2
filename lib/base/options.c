/* Giving one option its value. */
#include "base/options.h"
#include "base/text.h"
#include <string.h>

static ARRAY(const struct opt *) given;

bool cli_given(const char *name)
{
	for (size_t i = 0; i < given.count; i++) {
		const char *names = given.items[i]->name;

		if (names && strcspn(names, "|") == strlen(name) && text_starts(names, name))
			return true;
	}
	return false;
}

const struct opt *option_find(const spelling_list *spellings, const char *name, const char *dashes, struct error *e)
{
	struct suggestion nearest = { .typed = name };

	for (const struct spelling *s = spellings->items; s < spellings->items + spellings->count; s++) {
		if (!strcmp(s->name, name))
			return s->opt;
		if (s->opt->help)
			suggestion_offer(&nearest, s->name);
	}
	if (nearest.best)
		error_set(e, "unknown option %s%s; did you mean %s%s?", dashes, name, dashes, nearest.best);
	else
		error_set(e, "unknown option %s%s; --help lists them", dashes, name);
	return NULL;
}

int range_check(double value, double min, double max, struct error *e)
{
	if (value >= min && value <= max)
		return 0;
	if (value < min && min == ABOVE_ZERO)
		return error_set(e, "must be above 0");
	return error_set(e, "must be at %s %.15g", value < min ? "least" : "most", value < min ? min : max);
}

static int apply_choice(const struct opt *o, const char *value, struct error *e)
{
	const char *word = o->argument;

	for (int position = 0;; position++) {
		size_t length = strcspn(word, "|");

		if (length == strlen(value) && !strncasecmp(word, value, length)) {
			*o->choice = position;
			return 0;
		}
		if (!word[length])
			return error_set(e, "\"%s\" is not one of %s", value, o->argument);
		word += length + 1;
	}
}

int option_apply(const struct opt *o, const char *value, struct error *e)
{
	PUSH(&given, o);
	switch (o->kind) {
	case OPT_IS_FLAG:
		*o->flag = true;
		break;
	case OPT_IS_INTEGER:
		if (!parse_integer(value, o->integer))
			return error_set(e, "\"%s\" is not a whole number", value);
		return range_check((double)*o->integer, o->min, o->max, e);
	case OPT_IS_REAL:
		if (!parse_real(value, o->real))
			return error_set(e, "\"%s\" is not a number", value);
		return range_check(*o->real, o->min, o->max, e);
	case OPT_IS_TEXT:
		*o->text = value;
		break;
	case OPT_IS_LIST:
		PUSH(o->list, value);
		break;
	case OPT_IS_CHOICE:
		return apply_choice(o, value, e);
	case OPT_IS_CALL:
		return o->call(o->context, value, e);
	}
	return 0;
}
