#include "model/units.h"
#include "base/map.h"
#include "base/text.h"
#include <math.h>
#include <string.h>

enum { MOST_LOOKUPS = 200 };

static const struct {
	const char *name;
	struct unit unit;
} standard_units[] = {
	{ "dimensionless", { 1, { 0 } } },
	{ "radian", { 1, { 0 } } },
	{ "steradian", { 1, { 0 } } },
	{ "metre", { 1, { 1 } } },
	{ "meter", { 1, { 1 } } },
	{ "litre", { 1e-3, { 3 } } },
	{ "liter", { 1e-3, { 3 } } },
	{ "kilogram", { 1, { 0, 1 } } },
	{ "gram", { 1e-3, { 0, 1 } } },
	{ "second", { 1, { 0, 0, 1 } } },
	{ "hertz", { 1, { 0, 0, -1 } } },
	{ "becquerel", { 1, { 0, 0, -1 } } },
	{ "ampere", { 1, { [AMPERE] = 1 } } },
	{ "kelvin", { 1, { [KELVIN] = 1 } } },
	{ "celsius", { 1, { [KELVIN] = 1, [OWN_BASE] = 0.5 } } }, /* no factor turns it into kelvin */
	{ "mole", { 1, { [MOLE] = 1 } } },
	{ "katal", { 1, { [SECOND] = -1, [MOLE] = 1 } } },
	{ "candela", { 1, { [CANDELA] = 1 } } },
	{ "lumen", { 1, { [CANDELA] = 1 } } },
	{ "lux", { 1, { [METRE] = -2, [CANDELA] = 1 } } },
	{ "newton", { 1, { 1, 1, -2 } } },
	{ "pascal", { 1, { -1, 1, -2 } } },
	{ "joule", { 1, { 2, 1, -2 } } },
	{ "watt", { 1, { 2, 1, -3 } } },
	{ "gray", { 1, { 2, 0, -2 } } },
	{ "sievert", { 1, { 2, 0, -2 } } },
	{ "coulomb", { 1, { 0, 0, 1, 1 } } },
	{ "volt", { 1, { 2, 1, -3, -1 } } },
	{ "farad", { 1, { -2, -1, 4, 2 } } },
	{ "ohm", { 1, { 2, 1, -3, -2 } } },
	{ "siemens", { 1, { -2, -1, 3, 2 } } },
	{ "weber", { 1, { 2, 1, -2, -1 } } },
	{ "tesla", { 1, { 0, 1, -2, -1 } } },
	{ "henry", { 1, { 2, 1, -2, -2 } } },
};

static const struct {
	const char *name;
	int exponent;
} prefixes[] = {
	{ "yotta", 24 }, { "zetta", 21 },  { "exa", 18 },    { "peta", 15 }, { "tera", 12 },  { "giga", 9 },
	{ "mega", 6 },   { "kilo", 3 },    { "hecto", 2 },   { "deka", 1 },  { "deca", 1 },   { "deci", -1 },
	{ "centi", -2 }, { "milli", -3 },  { "micro", -6 },  { "nano", -9 }, { "pico", -12 }, { "femto", -15 },
	{ "atto", -18 }, { "zepto", -21 }, { "yocto", -24 },
};

struct search {
	const struct xml *component, *model;
	int lookups;
	struct error *e;
};

static int resolve(struct search *, struct unit *, const char *name);

static const struct unit *standard_unit(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(standard_units); i++)
		if (!strcmp(standard_units[i].name, name))
			return &standard_units[i].unit;
	return NULL;
}

static const struct xml *definition_in(const struct xml *parent, const char *name)
{
	XML_EACH(element, parent)
	if (xml_is(element, CELLML, "units") && !strcmp(xml_attribute(element, "name", ""), name))
		return element;
	return NULL;
}

static bool parse_prefix(const char *text, double *exponent)
{
	for (size_t i = 0; i < COUNT_OF(prefixes); i++)
		if (!strcmp(prefixes[i].name, text)) {
			*exponent = prefixes[i].exponent;
			return true;
		}
	return parse_real(text, exponent);
}

/* A unit that converts to no other, however it is scaled. */
static double own_base(const char *name)
{
	return 1 + (double)(hash_bytes(0, name, strlen(name)) % 1000003);
}

/* Multiply by multiplier x (10^prefix x unit)^exponent. */
static int multiply(struct search *search, struct unit *unit, const struct xml *factor)
{
	double prefix, exponent, multiplier, offset;
	struct unit base;

	if (!parse_prefix(xml_attribute(factor, "prefix", "0"), &prefix) ||
	    !parse_real(xml_attribute(factor, "exponent", "1"), &exponent) ||
	    !parse_real(xml_attribute(factor, "multiplier", "1"), &multiplier) ||
	    !parse_real(xml_attribute(factor, "offset", "0"), &offset))
		return error_set(search->e, "the unit on line %d has a bad prefix or number", factor->line);
	if (resolve(search, &base, xml_attribute(factor, "units", "")) < 0)
		return -1;
	unit->scale *= multiplier * pow(pow(10, prefix) * base.scale, exponent);
	for (int i = 0; i < BASE_UNITS; i++)
		unit->power[i] += exponent * base.power[i];
	unit->power[OWN_BASE] += offset;
	return 0;
}

static int resolve(struct search *search, struct unit *unit, const char *name)
{
	const struct xml *definition = definition_in(search->component, name);
	int factors = 0;

	if (!definition && !(definition = definition_in(search->model, name))) {
		if (!standard_unit(name))
			return error_set(search->e, "unknown unit \"%s\"", name);
		*unit = *standard_unit(name);
		return 0;
	}
	if (++search->lookups > MOST_LOOKUPS)
		return error_set(search->e, "unit %s is defined in terms of itself", name);
	*unit = (struct unit){ .scale = 1 };
	XML_EACH(factor, definition)
	{
		if (xml_is(factor, CELLML, "unit") && multiply(search, unit, factor) < 0)
			return -1;
		factors += xml_is(factor, CELLML, "unit");
	}
	if (!factors)
		unit->power[OWN_BASE] = own_base(name);
	return 0;
}

int unit_resolve(struct unit *unit, const char *name, const struct xml *component, const struct xml *model,
		 struct error *e)
{
	return resolve(&(struct search){ component, model, 0, e }, unit, name);
}

double unit_ratio(const struct unit *a, const struct unit *b)
{
	for (int i = 0; i < BASE_UNITS; i++)
		if (fabs(a->power[i] - b->power[i]) > 1e-6)
			return NAN;
	return a->scale / b->scale;
}

double unit_in(const struct unit *unit, const char *standard)
{
	return unit_ratio(unit, standard_unit(standard));
}
