/* Functions that kernels lack, in terms of those that they have. */
#pragma once
#include "algebra/algebra.h"

int whole_power(struct system *, int base, int exponent);

/* The operation on these operands. */
int lowered(struct system *, enum expr_op, const int *operands);

/* Limit the arguments of exponentials as a kernel does, to foresee its results. */
void cap_exponentials(struct system *, int *roots, int count, double ceiling);
