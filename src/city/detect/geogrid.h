/* The adaptive geogrid: places as fine as the posts are dense, and what is usual for each place and hour. */
#pragma once
#include "detect/calendar.h"
#include "space/quadtree.h"

/* A cell of the quadtree that has posts.  The leaves are the places. */
struct region {
	double x_m, y_m, radius_m; /* about the posts' mean, and holding them all */
	uint32_t first_place, place_count;
	uint32_t parts[4], part_count; /* none in a place; else at least two */
};

/* An hour with n posts expects all - n * each, since it is left out of its own baseline. */
struct usual {
	float all, each;
};

struct geogrid {
	const struct posts *posts;
	struct calendar calendar;
	ARRAY(struct region) regions; /* parts come before the whole, so the root is last */
	ARRAY(uint32_t) region_of_place;
	struct usual *usual; /* by place, then slot */
};

/* Also gives each post its place. */
int geogrid_build(struct geogrid *, struct posts *, struct error *e);
void geogrid_free(struct geogrid *);

static inline struct usual geogrid_usual(const struct geogrid *grid, uint32_t place, int32_t hour)
{
	struct usual usual = grid->usual[place * grid->calendar.slot_count + grid->calendar.slot_of_hour[hour]];
	float lift = grid->calendar.lift_of_hour[hour];

	return (struct usual){ lift * usual.all, lift * usual.each };
}
