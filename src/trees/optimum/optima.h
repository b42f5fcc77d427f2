/* From the programme's doubles to the exact optimum, and a grammar of all the trees that reach it. */
#pragma once
#include "grammar/grammar.h"
#include "optimum/programme.h"

/* Starts the grammar, which is empty if no tree has this order.  Fails if the ties are too tangled to hold. */
int optima_find(const struct programme *, const struct index *, struct scales *, int order, struct grammar *,
		struct exact *value, struct error *e);
