/*
 * Fitting a circle and its hours, by turns.  A place adds its whole expectation once the circle holds its middle or
 * one of its posts, so the grid's coarseness can only lower a score.
 */
#include "detect/burst.h"
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 3, HOT_PLACES = 4 };

/* Radii go in steps of 2^(1/8) from a metre up, and those steps are the top bits of the squared radius as a float. */
enum { RINGS = 256, RING_SHIFT = 21 };

static const double reach_in_radii = 3, reach_min_m = 1000;

struct nearby_place {
	uint32_t place;
	double x_m, y_m, count, expected;
	int ring;
};

struct fit {
	const struct geogrid *grid;
	int longest_hours;
	int32_t first_hour, end_hour;
	ARRAY(struct nearby_place) places; /* in rising order */
	ARRAY(struct post) posts;          /* by hour; their place counts among the nearby ones */
	struct burst best;
};

static double squared_m2(const struct burst *b, double x_m, double y_m)
{
	return (x_m - b->x_m) * (x_m - b->x_m) + (y_m - b->y_m) * (y_m - b->y_m);
}

static int ring_of(double distance_m2)
{
	const float one = 1, squared = (float)distance_m2 + 1;
	int32_t bits, first_bits;

	memcpy(&bits, &squared, sizeof bits);
	memcpy(&first_bits, &one, sizeof bits);
	int ring = (bits - first_bits) >> RING_SHIFT;

	return ring < RINGS ? ring : RINGS - 1;
}

static void gather_places(struct fit *fit, size_t at, double reach_m)
{
	const struct region *r = &fit->grid->regions.items[at];

	if (sqrt(squared_m2(&fit->best, r->x_m, r->y_m)) > reach_m + r->radius_m)
		return;
	if (!r->part_count)
		PUSH(&fit->places, (struct nearby_place){ .place = r->first_place, .x_m = r->x_m, .y_m = r->y_m });
	for (uint32_t i = 0; i < r->part_count; i++)
		gather_places(fit, r->parts[i], reach_m);
}

static void gather_posts(struct fit *fit)
{
	const struct posts *all = fit->grid->posts;
	const struct post *end = all->items + all->hours[fit->end_hour].first_post;
	uint32_t *nearby = NEW(uint32_t, fit->grid->region_of_place.count); /* counting from 1 */

	for (size_t i = 0; i < fit->places.count; i++)
		nearby[fit->places.items[i].place] = i + 1;
	for (const struct post *p = all->items + all->hours[fit->first_hour].first_post; p < end; p++)
		if (nearby[p->place])
			PUSH(&fit->posts, (struct post){ p->x_m, p->y_m, p->hour, nearby[p->place] - 1 });
	free(nearby);
}

static bool is_during(const struct burst *b, const struct post *p)
{
	return p->hour >= b->first_hour && p->hour < b->end_hour;
}

/* Each place's count and expectation over the best burst's hours. */
static void tally_places(struct fit *fit)
{
	for (struct nearby_place *p = fit->places.items; p < fit->places.items + fit->places.count; p++) {
		p->count = p->expected = 0;
		for (int32_t hour = fit->best.first_hour; hour < fit->best.end_hour; hour++)
			p->expected += geogrid_usual(fit->grid, p->place, hour).all;
	}
	for (const struct post *p = fit->posts.items; p < fit->posts.items + fit->posts.count; p++) {
		struct nearby_place *place = &fit->places.items[p->place];

		if (is_during(&fit->best, p)) {
			place->count++;
			place->expected -= geogrid_usual(fit->grid, place->place, p->hour).each;
		}
	}
}

/* Try every radius about one centre, staying within the reach that was gathered. */
static void try_centre(struct fit *fit, const struct burst *rough, double reach_m, double x_m, double y_m)
{
	struct {
		double count, expected, farthest_m2;
	} rings[RINGS] = { 0 };
	struct burst trial = fit->best;
	double count = 0, expected = 0, room_m = reach_m - sqrt(squared_m2(rough, x_m, y_m));

	trial.x_m = x_m;
	trial.y_m = y_m;
	for (struct nearby_place *p = fit->places.items; p < fit->places.items + fit->places.count; p++)
		p->ring = ring_of(squared_m2(&trial, p->x_m, p->y_m));
	for (const struct post *p = fit->posts.items; p < fit->posts.items + fit->posts.count; p++) {
		if (!is_during(&trial, p))
			continue;
		double distance_m2 = squared_m2(&trial, p->x_m, p->y_m);
		int ring = ring_of(distance_m2), *place_ring = &fit->places.items[p->place].ring;

		rings[ring].count++;
		rings[ring].farthest_m2 = distance_m2 > rings[ring].farthest_m2 ? distance_m2 : rings[ring].farthest_m2;
		*place_ring = ring < *place_ring ? ring : *place_ring;
	}
	for (const struct nearby_place *p = fit->places.items; p < fit->places.items + fit->places.count; p++)
		rings[p->ring].expected += p->expected;
	for (int ring = 0; ring < RINGS && rings[ring].farthest_m2 <= room_m * room_m && room_m > 0; ring++) {
		count += rings[ring].count;
		expected += rings[ring].expected;
		if (rings[ring].count && burst_improve(&trial, count, expected)) {
			trial.radius_m = sqrt(rings[ring].farthest_m2);
			fit->best = trial;
		}
	}
}

static bool is_inside(const struct burst *b, double x_m, double y_m)
{
	return sqrt(squared_m2(b, x_m, y_m)) <= b->radius_m;
}

/* The centres tried: the present one, the mean of the excess in the circle, and the places with the most excess. */
static void fit_circle(struct fit *fit, const struct burst *rough, double reach_m)
{
	const struct burst start = fit->best;
	double x_m = 0, y_m = 0, excess = 0;

	tally_places(fit);
	try_centre(fit, rough, reach_m, start.x_m, start.y_m);
	for (const struct post *p = fit->posts.items; p < fit->posts.items + fit->posts.count; p++) {
		const struct nearby_place *place = &fit->places.items[p->place];

		if (!is_during(&start, p) || place->count <= place->expected || !is_inside(&start, p->x_m, p->y_m))
			continue;
		double share = 1 - place->expected / place->count;

		x_m += share * (p->x_m - start.x_m);
		y_m += share * (p->y_m - start.y_m);
		excess += share;
	}
	if (excess > 0)
		try_centre(fit, rough, reach_m, start.x_m + x_m / excess, start.y_m + y_m / excess);
	for (int i = 0; i < HOT_PLACES; i++) {
		struct nearby_place *hottest = fit->places.items;

		for (struct nearby_place *p = hottest; p < fit->places.items + fit->places.count; p++)
			hottest = p->count - p->expected > hottest->count - hottest->expected ? p : hottest;
		hottest->count = -INFINITY;
		try_centre(fit, rough, reach_m, hottest->x_m, hottest->y_m);
	}
}

static void fit_hours(struct fit *fit)
{
	int32_t hour_count = fit->end_hour - fit->first_hour;
	struct {
		double count, expected;
	} *hours = alloc(hour_count, sizeof *hours);
	struct burst *best = &fit->best;

	for (struct nearby_place *p = fit->places.items; p < fit->places.items + fit->places.count; p++)
		p->count = is_inside(best, p->x_m, p->y_m);
	for (const struct post *p = fit->posts.items; p < fit->posts.items + fit->posts.count; p++) {
		struct nearby_place *place = &fit->places.items[p->place];

		if (is_inside(best, p->x_m, p->y_m)) {
			place->count = 1;
			hours[p->hour - fit->first_hour].count++;
			hours[p->hour - fit->first_hour].expected -=
				geogrid_usual(fit->grid, place->place, p->hour).each;
		}
	}
	for (const struct nearby_place *p = fit->places.items; p < fit->places.items + fit->places.count; p++)
		for (int32_t i = 0; p->count && i < hour_count; i++)
			hours[i].expected += geogrid_usual(fit->grid, p->place, fit->first_hour + i).all;
	for (int32_t first = 0; first < hour_count; first++) {
		double count = 0, expected = 0;

		for (int32_t i = first; hours[first].count && i < hour_count && i < first + fit->longest_hours; i++) {
			if (burst_improve(best, count += hours[i].count, expected += hours[i].expected)) {
				best->first_hour = fit->first_hour + first;
				best->end_hour = fit->first_hour + i + 1;
			}
		}
	}
	free(hours);
}

struct burst burst_fit(const struct geogrid *grid, struct burst rough, int longest_hours)
{
	int32_t slack_hours = (longest_hours + 3) / 4;
	double reach_m = fmax(reach_in_radii * rough.radius_m, reach_min_m);
	struct fit fit = { grid, longest_hours, .best = rough };

	fit.first_hour = (int32_t)fmax(0, rough.first_hour - slack_hours);
	fit.end_hour = (int32_t)fmin(grid->posts->hour_count, rough.end_hour + slack_hours);
	fit.best.score = 0;
	gather_places(&fit, grid->regions.count - 1, reach_m);
	gather_posts(&fit);
	for (int round = 0; round < ROUNDS; round++) {
		double before = fit.best.score;

		fit_circle(&fit, &rough, reach_m);
		fit_hours(&fit);
		if (fit.best.score <= 1.01 * before)
			break;
	}
	free(fit.places.items);
	free(fit.posts.items);
	return fit.best;
}
