#include "problem/problem.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

size_t variable_level(const struct variable *v, double x)
{
	return (size_t)fmin(fmax(x, 0) * (double)v->levels, (double)v->levels - 1);
}

double variable_level_coordinate(const struct variable *v, size_t level)
{
	return ((double)level + 0.5) / (double)v->levels;
}

const char *variable_text(const struct variable *v, double value, char text[NUMBER_TEXT_SIZE])
{
	if (v->kind == VARIABLE_CATEGORY)
		return v->labels[(size_t)value];
	if (v->kind == VARIABLE_INT) {
		snprintf(text, NUMBER_TEXT_SIZE, "%.0f", value);
		return text;
	}
	format_real(text, value);
	for (int digits = DBL_DECIMAL_DIG; v->width && digits > 0; digits--) {
		/* A field gets a decimal point in any case. */
		if (strlen(text) + !strchr(text, '.') <= v->width)
			break;
		snprintf(text, NUMBER_TEXT_SIZE, "%.*g", digits, value);
	}
	return text;
}

static double continuous_value(const struct variable *v, double x)
{
	if (x <= 0 || x >= 1)
		return x <= 0 ? v->low : v->high;
	if (v->kind == VARIABLE_LOG)
		return exp((1 - x) * log(v->low) + x * log(v->high));
	return (1 - x) * v->low + x * v->high;
}

double variable_rounded(const struct variable *v, double value)
{
	char text[NUMBER_TEXT_SIZE];

	if (v->width && !v->levels)
		value = strtod(variable_text(v, value, text), NULL);
	return fmin(fmax(value, v->low), v->high) + 0.0; /* the sum turns -0 into 0 */
}

double variable_value(const struct variable *v, double x)
{
	return v->levels ? v->low + (double)variable_level(v, x) : variable_rounded(v, continuous_value(v, x));
}

double variable_coordinate(const struct variable *v, double value)
{
	if (v->levels)
		return variable_level_coordinate(v, (size_t)(value - v->low));
	if (v->kind == VARIABLE_LOG)
		return (log(value) - log(v->low)) / (log(v->high) - log(v->low));
	return (value - v->low) / (v->high - v->low);
}

double problem_points(const struct problem *problem)
{
	double points = 1;

	for (size_t i = 0; i < problem->n; i++)
		points *= problem->variables[i].levels ? (double)problem->variables[i].levels : INFINITY;
	return points;
}
