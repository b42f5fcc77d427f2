/* Content MathML, as CellML uses it. */
#pragma once
#include "io/xml.h"
#include "model/model.h"

#define MATHML "http://www.w3.org/1998/Math/MathML"

struct mathml {
	struct model *model;
	const char *component;
	const double *ms_per_unit; /* of each variable, were it the time */
	struct error *e;
};

/* Give an equation's variable its value or its rate. */
int mathml_equation(const struct mathml *, const struct xml *equation);

/* The variable of that name in the component, or NONE. */
int component_variable(const struct model *, const char *component, const char *name);
