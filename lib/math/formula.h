/*
 * A formula that a user types, such as "sqrt((a + b - 2) / (a * b))".  Tightest first: ^ or ** (2^3^2 is 512); unary
 * signs; * / %; + -; < <= > >= == != (1 or 0); not or !; and or &&; or or ||.  The functions are those of expr_call()
 * in math/expr_parse.h; pi and e are known unless they are among the caller's names.
 */
#pragma once
#include "base/error.h"

struct formula;

/* names ends with NULL.  On failure: NULL, and e gives the cause. */
struct formula *formula_parse(const char *text, const char *const *names, struct error *e);
void formula_free(struct formula *);

/* One value for each name.  Any thread may call it. */
double formula_evaluate(const struct formula *, const double *values);
