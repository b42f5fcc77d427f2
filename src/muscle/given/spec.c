#include "given/spec.h"
#include "base/text.h"
#include <stdlib.h>
#include <string.h>

struct spec spec_split(const char *text)
{
	struct spec spec = { .text = alloc_text(text) };
	char *rest = spec.text;

	spec.name = text_trim(strsep(&rest, ":"));
	while (rest) {
		char *value = strsep(&rest, ",");
		char *key = text_trim(strsep(&value, "="));

		if (*key || value)
			PUSH(&spec.items, (struct spec_item){ key, value ? text_trim(value) : NULL });
	}
	return spec;
}

void spec_free(struct spec *spec)
{
	free(spec->text);
	free(spec->items.items);
}

int spec_item_put(const struct spec_item *item, const struct param *params, void *values, struct error *e)
{
	double value;

	if (!item->value)
		return error_set(e, "\"%s\" is not NAME=VALUE", item->key);
	const struct param *param = params_find(params, item->key, e);

	if (!param)
		return -1;
	if (!parse_real(item->value, &value))
		return error_set(e, "%s: \"%s\" is not a number", item->key, item->value);
	return param_put(param, values, value, e);
}
