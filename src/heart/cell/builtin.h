/* The models that are compiled into the tools, in every method and precision. */
#pragma once
#include "analysis/methods.h"

/* After the instruction sets of enum isa. */
enum { ON_GPU = 3, MACHINE_COUNT };

struct builtin {
	const char *name;
	const struct cell_model *model;
	const struct cell_kernel *kernels[METHOD_COUNT][2][MACHINE_COUNT]; /* mixed, then double; NULL if not built */
};

const struct builtin *builtin_find(const char *name);
