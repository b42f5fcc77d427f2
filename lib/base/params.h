/* A model's named parameters, which are doubles in a struct or an array: --set and --scale. */
#pragma once
#include "base/cli.h"
#include <stdio.h>

struct param {
	const char *name, *unit; /* unit is "" for a pure number */
	size_t offset;           /* in bytes, from the start of the values */
	double initial, min, max;
	const char *help;
};

/* Tables of these end with { 0 }. */
#define PARAM(type, member, name, unit, initial, min, max, help)            \
	{                                                                   \
		name, unit, offsetof(type, member), initial, min, max, help \
	}

#define OPT_SET(to) OPT_LIST(0, "set", "NAME=VALUE", to, "Set a model parameter.")
#define OPT_SCALE(to) OPT_LIST(0, "scale", "NAME=FACTOR", to, "Multiply a model parameter.")

void params_reset(const struct param *, void *values);

/* By exact name, or in another letter case if that is unique.  On failure: NULL, and e suggests the nearest. */
const struct param *params_find(const struct param *, const char *name, struct error *e);

double param_get(const struct param *, const void *values);

/* Refuses a value out of range. */
int param_put(const struct param *, void *values, double value, struct error *e);

/* Apply each "name=value" of sets, then each "name=factor" of scales.  Either may be NULL. */
int params_apply(const struct param *, void *values, const text_list *sets, const text_list *scales, struct error *e);

/* The table "name value unit meaning". */
void params_print(const struct param *, const void *values, FILE *);
