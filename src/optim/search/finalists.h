/* With noise, the best result is partly luck.  So the last evaluations repeat the finalists, and means decide. */
#pragma once
#include "problem/point.h"

/* How much of a budget to keep for that. */
size_t finalists_reserve(size_t budget);

/* Add copies of the points worth repeating, given that many evaluations in all. */
void finalists_choose(const struct problem *, const struct points *results, size_t evaluations, struct points *);

/*
 * Add a new point for each that was evaluated again, with the mean of its repeats and the id of the last.  Its first
 * result is left out, since that is what it was chosen for.
 */
void finalists_average(const struct problem *, const struct points *results, struct points *means);
