/* How many elements each rank takes. */
#pragma once
#include "bridge/engine.h"
#include "problem/problem.h"

/* Collective.  Fills count[rank], from a chunk map if there is one, else by measuring speeds and capacities. */
int share_elements(const struct problem *, const struct engine *, const char *plan_path, uint64_t *count,
		   struct error *e);
