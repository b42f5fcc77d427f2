#include "sched/workers.h"

#include <math.h>

/* Kahan's sum: the split of 2^63 items needs a million speeds added to the last bits. */
struct sum {
	long double value, lost;
};

static void sum_add(struct sum *sum, long double term)
{
	long double corrected = term - sum->lost;
	long double next = sum->value + corrected;

	sum->lost = (next - sum->value) - corrected;
	sum->value = next;
}

double workers_top_speed(const struct workers *workers)
{
	double top = 0;

	for (size_t rank = 0; rank < workers->count; rank++)
		top = fmax(top, worker_speed(workers, rank));
	return top;
}

double workers_total_speed(const struct workers *workers)
{
	double total = 0;

	for (size_t rank = 0; rank < workers->count; rank++)
		total += worker_speed(workers, rank);
	return total;
}

uint64_t workers_total_capacity(const struct workers *workers)
{
	uint64_t total = 0;

	for (size_t rank = 0; rank < workers->count; rank++)
		if (__builtin_add_overflow(total, worker_capacity(workers, rank), &total))
			return CAPACITY_UNLIMITED;
	return total;
}

/*
 * Water-filling.  The work done by a given time is concave and piecewise linear, so Newton's method climbs to the
 * answer from below and ends on it, in a few rounds and without sorting.
 */
long double workers_fill_time(const struct workers *workers, long double work, long double work_per_capacity)
{
	long double time = 0;

	for (;;) {
		struct sum open_speed = { 0 };
		long double left = work;

		for (size_t rank = 0; rank < workers->count; rank++) {
			uint64_t capacity = worker_capacity(workers, rank);
			double speed = worker_speed(workers, rank);

			if (capacity != CAPACITY_UNLIMITED && capacity * work_per_capacity <= time * speed)
				left -= capacity * work_per_capacity;
			else
				sum_add(&open_speed, speed);
		}
		if (open_speed.value == 0)
			return time;
		if (!(left / open_speed.value > time))
			return time;
		time = left / open_speed.value;
	}
}
