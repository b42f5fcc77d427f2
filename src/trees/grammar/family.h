/* The grammar of all free trees of one order within bounds. */
#pragma once
#include "grammar/bounds.h"
#include "grammar/grammar.h"

/* Starts the grammar. */
void family_build(struct grammar *, int order, const struct bounds *);
