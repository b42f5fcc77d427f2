/*
 * Worker r finishes its nth item at n / speed[r], and the best split takes the earliest of all those moments.
 * Water-filling brackets the last one so closely that about two moments per worker are in doubt; these are compared
 * with exact arithmetic.
 */
#include "sched/split.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "math/random.h"

#define ROUNDING_MARGIN (16 * LDBL_EPSILON)

__extension__ typedef unsigned __int128 uint128;

struct moment {
	uint64_t nth;
	double speed;
	size_t rank;
};

/* The sign of a x - b y, for products that agree in their leading bits. */
static int compare_close_products(uint64_t a, double x, uint64_t b, double y)
{
	int x_exponent, y_exponent;
	uint128 left = (uint128)a * (uint64_t)ldexp(frexp(x, &x_exponent), DBL_MANT_DIG);
	uint128 right = (uint128)b * (uint64_t)ldexp(frexp(y, &y_exponent), DBL_MANT_DIG);

	if (x_exponent > y_exponent)
		left <<= x_exponent - y_exponent;
	else
		right <<= y_exponent - x_exponent;
	return (left > right) - (left < right);
}

static int compare_times(const struct moment *a, const struct moment *b)
{
	if (a->speed == b->speed)
		return (a->nth > b->nth) - (a->nth < b->nth);

	long double left = (long double)a->nth * b->speed;
	long double right = (long double)b->nth * a->speed;

	if (fabsl(left - right) > ROUNDING_MARGIN * left)
		return left > right ? 1 : -1;
	return compare_close_products(a->nth, b->speed, b->nth, a->speed);
}

static bool precedes(const struct moment *a, const struct moment *b)
{
	int order = compare_times(a, b);

	return order ? order < 0 : a->rank < b->rank;
}

/* Hoare's selection: brings the `wanted` earliest moments to the front, in no order. */
static void select_earliest(struct moment *moment, size_t count, size_t wanted)
{
	struct random random = random_stream(1, 0);

	while (wanted > 0 && wanted < count) {
		struct moment pivot = moment[random_below(&random, count)];
		size_t earlier = 0;

		for (size_t i = 0; i < count; i++) {
			struct moment candidate = moment[i];

			moment[i] = moment[earlier];
			moment[earlier] = candidate;
			earlier += precedes(&candidate, &pivot);
		}
		if (earlier > wanted) {
			count = earlier;
		} else {
			moment += earlier;
			count -= earlier;
			wanted -= earlier;
		}
	}
}

static bool scale_to_whole(const struct workers *workers, double scale, double *whole)
{
	for (size_t rank = 0; rank < workers->count; rank++) {
		double speed = worker_speed(workers, rank);

		whole[rank] = rint(speed * scale);
		if (whole[rank] > 1e15 || whole[rank] / scale != speed)
			return false;
	}
	return true;
}

/* The speeds in a unit that makes them whole, if they are decimals of up to 15 digits; else as they are. */
static double *exact_speeds(const struct workers *workers)
{
	double *speed = alloc(workers->count, sizeof *speed);
	double scale = 1;

	for (int decimals = 0; decimals <= 22; decimals++) {
		if (scale_to_whole(workers, scale, speed))
			return speed;
		scale *= 10;
	}
	for (size_t rank = 0; rank < workers->count; rank++)
		speed[rank] = worker_speed(workers, rank);
	return speed;
}

static uint64_t items_done_by(const struct workers *workers, size_t rank, long double time)
{
	long double done = time * worker_speed(workers, rank);
	uint64_t capacity = worker_capacity(workers, rank);

	return done < capacity ? (uint64_t)done : capacity;
}

static void split_exactly(uint64_t items, const struct workers *workers, uint64_t *count)
{
	/* Rounding down loses less than an item per worker, so `items` are surely done by `late`. */
	long double early = workers_fill_time(workers, items, 1) * (1 - ROUNDING_MARGIN);
	long double late = workers_fill_time(workers, items + workers->count, 1) * (1 + ROUNDING_MARGIN);
	size_t doubtful = 0;

	for (size_t rank = 0; rank < workers->count; rank++) {
		count[rank] = items_done_by(workers, rank, early);
		items -= count[rank];
		doubtful += items_done_by(workers, rank, late) - count[rank];
	}

	struct moment *moment = alloc(doubtful, sizeof *moment), *next = moment;

	for (size_t rank = 0; rank < workers->count; rank++)
		for (uint64_t nth = items_done_by(workers, rank, late); nth > count[rank]; nth--)
			*next++ = (struct moment){ nth, worker_speed(workers, rank), rank };
	select_earliest(moment, doubtful, items);
	for (size_t i = 0; i < items; i++)
		count[moment[i].rank]++;
	free(moment);
}

int split_check_room(uint64_t needed, const char *units, const struct workers *workers, struct error *e)
{
	uint64_t room = workers_total_capacity(workers);

	if (room < needed)
		return error_set(e, "the workers hold %" PRIu64 " of %" PRIu64 " %s: capacity is short by %" PRIu64,
				 room, needed, units, needed - room);
	return 0;
}

int split_items(uint64_t items, const struct workers *workers, uint64_t *count, struct error *e)
{
	if (items > SPLIT_MAX_ITEMS)
		return error_set(e, "%" PRIu64 " items: the limit is 2^63", items);
	for (size_t rank = 0; rank < workers->count; rank++)
		if (!(worker_speed(workers, rank) > 0 && isfinite(worker_speed(workers, rank))))
			return error_set(e, "the speed of rank %zu is not a positive number", rank);
	if (split_check_room(items, "items", workers, e) < 0)
		return -1;

	double *speed = exact_speeds(workers);

	split_exactly(items, &(struct workers){ workers->count, speed, workers->capacity }, count);
	free(speed);
	return 0;
}
