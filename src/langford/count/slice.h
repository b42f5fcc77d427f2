/*
 * Godfrey's sum, with some of the signs fixed.  Over all x in {1, -1}^2n, the sum of
 *
 *	x_0 ... x_(2n-1)  PRODUCT over the differences d  of  SUM over k  of  x_k x_(k+d)
 *
 * is 4^n times the number of pairings.  Signs are held as a word with a bit set for each -1.
 */
#pragma once
#include "count/problem.h"
#include "count/wide.h"

/* Sums over all values of the free signs.  A thread needs its own. */
struct slicer;

struct slicer *slicer_new(const struct problem *, uint64_t free_positions);
void slicer_free(struct slicer *);

/* fixed_signs is zero at the free positions. */
struct wide slice_sum(struct slicer *, uint64_t fixed_signs);

/* The same, one term at a time. */
struct wide slice_sum_slowly(const struct problem *, uint64_t free_positions, uint64_t fixed_signs);
