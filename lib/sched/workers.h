/* The machines that work is shared among. */
#pragma once
#include <stddef.h>
#include <stdint.h>

#define CAPACITY_UNLIMITED UINT64_MAX

struct workers {
	size_t count;
	const double *speed;      /* work per unit of time, above 0; NULL: all 1 */
	const uint64_t *capacity; /* the most that each can hold; NULL: no limits */
};

static inline double worker_speed(const struct workers *workers, size_t rank)
{
	return workers->speed ? workers->speed[rank] : 1;
}

static inline uint64_t worker_capacity(const struct workers *workers, size_t rank)
{
	return workers->capacity ? workers->capacity[rank] : CAPACITY_UNLIMITED;
}

double workers_top_speed(const struct workers *);
double workers_total_speed(const struct workers *);

/* CAPACITY_UNLIMITED if the sum is that large. */
uint64_t workers_total_capacity(const struct workers *);

/*
 * The time that `work` takes if it can be divided at will, and a worker holds at most work_per_capacity times its
 * capacity: no schedule is faster.  If it does not fit, a time by which all are full.
 */
long double workers_fill_time(const struct workers *, long double work, long double work_per_capacity);
