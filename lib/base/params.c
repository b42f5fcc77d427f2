#include "base/params.h"
#include "base/options.h"
#include "base/text.h"
#include <stdlib.h>
#include <string.h>

void params_reset(const struct param *params, void *values)
{
	for (const struct param *p = params; p->name; p++)
		memcpy((char *)values + p->offset, &p->initial, sizeof p->initial);
}

const struct param *params_find(const struct param *params, const char *name, struct error *e)
{
	struct suggestion nearest = { .typed = name };
	const struct param *other_case = NULL;
	int other_case_count = 0;

	for (const struct param *p = params; p->name; p++) {
		if (!strcmp(p->name, name))
			return p;
		if (!strcasecmp(p->name, name)) {
			other_case = p;
			other_case_count++;
		}
		suggestion_offer(&nearest, p->name);
	}
	if (other_case_count == 1)
		return other_case;
	if (nearest.best)
		error_set(e, "unknown parameter %s; did you mean %s?", name, nearest.best);
	else
		error_set(e, "unknown parameter %s", name);
	return NULL;
}

double param_get(const struct param *p, const void *values)
{
	double value;

	memcpy(&value, (const char *)values + p->offset, sizeof value);
	return value;
}

int param_put(const struct param *p, void *values, double value, struct error *e)
{
	if (range_check(value, p->min, p->max, e))
		return error_prefix(e, "%s = %g", p->name, value);
	memcpy((char *)values + p->offset, &value, sizeof value);
	return 0;
}

static int assign(const struct param *params, void *values, char *assignment, bool scale, struct error *e)
{
	const char *name = text_trim(strsep(&assignment, "="));
	double number;

	if (!assignment || !parse_real(assignment, &number))
		return error_set(e, "expected NAME=NUMBER");
	const struct param *p = params_find(params, name, e);

	return p ? param_put(p, values, scale ? number * param_get(p, values) : number, e) : -1;
}

static int assign_all(const struct param *params, void *values, const text_list *list, bool scale, struct error *e)
{
	for (size_t i = 0; list && i < list->count; i++) {
		char *copy = alloc_text(list->items[i]);
		int status = assign(params, values, copy, scale, e);

		free(copy);
		if (status)
			return error_prefix(e, "--%s %s", scale ? "scale" : "set", list->items[i]);
	}
	return 0;
}

int params_apply(const struct param *params, void *values, const text_list *sets, const text_list *scales,
		 struct error *e)
{
	return assign_all(params, values, sets, false, e) ? -1 : assign_all(params, values, scales, true, e);
}

void params_print(const struct param *params, const void *values, FILE *file)
{
	char number[NUMBER_TEXT_SIZE];

	fputs("name\tvalue\tunit\tmeaning\n", file);
	for (const struct param *p = params; p->name; p++)
		fprintf(file, "%s\t%s\t%s\t%s\n", p->name, format_real(number, param_get(p, values)), p->unit,
			p->help ? p->help : "");
}
