/* What is optimised: the variables, and how many numbers an evaluation gives. */
#pragma once
#include "base/text.h"
#include <stdbool.h>
#include <stddef.h>
#include <sys/param.h> /* MIN and MAX */

enum variable_kind { VARIABLE_REAL, VARIABLE_LOG, VARIABLE_INT, VARIABLE_CATEGORY };

/* The methods see every variable as a coordinate in [0, 1]; a discrete one owns `levels` equal bins of it. */
struct variable {
	char *name;
	enum variable_kind kind;
	double low, high; /* a category's value is the index of its label */
	size_t levels;    /* 0 when continuous */
	char **labels;
	size_t width; /* characters in its narrowest template field, or 0 */
};

struct problem {
	size_t n, objectives, constraints;
	struct variable *variables;
	bool noisy, maximize;
};

enum { MAX_VARIABLES = 1000, MAX_OBJECTIVES = 16, MAX_CONSTRAINTS = 1000, MAX_LABELS = 1000 };

static inline double clamp_unit(double x)
{
	return x > 1 ? 1 : x > 0 ? x : 0;
}

static inline size_t problem_outputs(const struct problem *problem)
{
	return problem->objectives + problem->constraints;
}

/* Whether one can step along it: it is neither a category nor a constant. */
static inline bool variable_is_ordered(const struct variable *v)
{
	return v->kind != VARIABLE_CATEGORY && v->levels != 1;
}

/* Output j as the user knows it, from the minimised form, or the reverse. */
static inline double problem_signed(const struct problem *problem, size_t j, double f)
{
	return problem->maximize && j < problem->objectives ? 0 - f : f;
}

/* From a coordinate to the value that the evaluator will read, and back. */
double variable_value(const struct variable *, double x);
double variable_coordinate(const struct variable *, double value);

/* The value, to as many digits as its width holds. */
double variable_rounded(const struct variable *, double value);

/* The shortest text that reads back as the value, or as much of it as the variable's width holds. */
const char *variable_text(const struct variable *, double value, char text[NUMBER_TEXT_SIZE]);

/* The bin of a discrete variable that x lies in, and the middle of a bin. */
size_t variable_level(const struct variable *, double x);
double variable_level_coordinate(const struct variable *, size_t level);

/* How many distinct points there are: infinite if any variable is continuous. */
double problem_points(const struct problem *);
