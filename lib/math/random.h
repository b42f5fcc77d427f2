/* A stream of random numbers, named by a seed and an item.  It is plain data, and can be copied or saved. */
#pragma once
#include <stddef.h>
#include <stdint.h>

struct random {
	uint64_t seed, item, drawn, spare;
};

struct random random_stream(uint64_t seed, uint64_t item);
uint64_t random_bits(struct random *);

/* Strictly between 0 and 1. */
double random_uniform(struct random *);

/* From 0 to count - 1, without bias. */
uint64_t random_below(struct random *, uint64_t count);

/* Mean 0 and deviation 1; mean 1. */
double random_normal(struct random *);
double random_exponential(struct random *);
void random_shuffle(struct random *, void *items, size_t count, size_t size);
