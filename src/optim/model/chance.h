/* Random choices that the methods share. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

#include "math/random.h"

static inline bool chance(struct random *random, double probability)
{
	return random_uniform(random) < probability;
}

/* An index below count, each as likely as its weight. */
static inline size_t pick_weighted(struct random *random, const double *weight, size_t count)
{
	double total = 0;
	size_t k = 0;

	for (size_t i = 0; i < count; i++)
		total += weight[i];
	double left = total * random_uniform(random);

	while (k + 1 < count && left >= weight[k])
		left -= weight[k++];
	return k;
}
