/* A piecewise-linear function: a constant, or two columns of a table.  A repeated x is a jump. */
#pragma once
#include "base/alloc.h"
#include "io/table.h"
#include <stdint.h>

struct curve_point {
	double x, y;
};

struct curve {
	ARRAY(struct curve_point) points;
};

/* What a curve's table is expected to hold. */
struct curve_form {
	struct column x, y; /* a table of just two columns may call y anything */
	double least, most; /* of y */
};

int curve_read(struct curve *, const char *path, const struct curve_form *, struct error *e);

/* text is a number or the name of a table. */
int curve_parse(struct curve *, const char *text, const struct curve_form *, struct error *e);

/* The end values hold beyond the ends.  At a jump it is the value before it. */
double curve_at(const struct curve *, double x);

/* Beyond the last point, the last slope goes on. */
double curve_extended_at(const struct curve *, double x, double *slope);

uint64_t curve_hash(uint64_t seed, const struct curve *);
void curve_free(struct curve *);
