/* The pairings themselves, one at a time. */
#pragma once
#include "count/problem.h"

/* difference_at has the difference of the pair at each position.  Returns whether to go on. */
typedef bool pairing_visitor(void *context, const uint8_t *difference_at);

/* Without mirrors, it gives one of each pairing and its mirror image. */
void pairings_visit(const struct problem *, bool mirrors, pairing_visitor *, void *context);
