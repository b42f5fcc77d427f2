/* Option values of the form NAME:key=value,key,key=value. */
#pragma once
#include "base/params.h"

struct spec_item {
	const char *key;
	const char *value; /* NULL without "=" */
};

struct spec {
	char *text;
	const char *name;
	ARRAY(struct spec_item) items;
};

struct spec spec_split(const char *text);
void spec_free(struct spec *);

/* Store an item in the parameter that it names. */
int spec_item_put(const struct spec_item *, const struct param *, void *values, struct error *e);
