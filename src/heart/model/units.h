/* CellML's units, reduced to a multiple of powers of the base units. */
#pragma once
#include "io/xml.h"

#define CELLML "http://www.cellml.org/cellml/"

/* The last stands for all the base units that a file defines itself. */
enum { METRE, KILOGRAM, SECOND, AMPERE, KELVIN, MOLE, CANDELA, OWN_BASE, BASE_UNITS };

struct unit {
	double scale;
	double power[BASE_UNITS];
};

/* A name is defined in the component, in the model, or by the standard. */
int unit_resolve(struct unit *, const char *name, const struct xml *component, const struct xml *model, struct error *);

/* How many of b make one a; NaN if they measure different things. */
double unit_ratio(const struct unit *a, const struct unit *b);

/* How many of a standard unit, such as "second", make one of this; or NaN. */
double unit_in(const struct unit *, const char *standard);
