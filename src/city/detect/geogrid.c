#include "detect/geogrid.h"
#include <math.h>
#include <stdlib.h>

static const double place_size_min_m = 25, place_posts_min = 6, places_wanted = 4096;
enum { DEPTH_MAX = 40 };

static struct region disc_of(const struct quad_point *points, uint32_t count)
{
	struct region r = { 0 };
	double squared_m2 = 0;

	/* From the first point, so that posts at one spot give that spot exactly. */
	for (uint32_t i = 0; i < count; i++) {
		r.x_m += points[i].x - points->x;
		r.y_m += points[i].y - points->y;
	}
	r.x_m = points->x + r.x_m / count;
	r.y_m = points->y + r.y_m / count;
	for (uint32_t i = 0; i < count; i++) {
		double dx = points[i].x - r.x_m, dy = points[i].y - r.y_m;

		squared_m2 = dx * dx + dy * dy > squared_m2 ? dx * dx + dy * dy : squared_m2;
	}
	r.radius_m = sqrt(squared_m2);
	return r;
}

/* Returns the number of the cell's region.  A cell with all its posts in one child is that child's region. */
static uint32_t add_region(struct geogrid *grid, const quadtree *tree, size_t at, const struct quad_point *points)
{
	const struct quad_cell *cell = &tree->items[at];
	uint32_t first_place = grid->region_of_place.count, parts[4], part_count = 0;

	for (size_t child = cell->first_child; cell->first_child && child < cell->first_child + 4; child++)
		if (tree->items[child].point_count)
			parts[part_count++] = add_region(grid, tree, child, points);
	if (part_count == 1)
		return parts[0];
	struct region region = disc_of(points + cell->first_point, cell->point_count);

	if (!part_count) {
		for (uint32_t i = 0; i < cell->point_count; i++)
			grid->posts->items[points[cell->first_point + i].item].place = first_place;
		PUSH(&grid->region_of_place, grid->regions.count);
	}
	for (; region.part_count < part_count; region.part_count++)
		region.parts[region.part_count] = parts[region.part_count];
	region.first_place = first_place;
	region.place_count = grid->region_of_place.count - first_place;
	PUSH(&grid->regions, region);
	return grid->regions.count - 1;
}

static void find_places(struct geogrid *grid)
{
	const struct posts *posts = grid->posts;
	struct quad_point *points = NEW(struct quad_point, posts->count);
	struct quad_limits limits = { fmax(place_posts_min, (double)posts->count / places_wanted), place_size_min_m,
				      DEPTH_MAX };

	for (size_t i = 0; i < posts->count; i++)
		points[i] = (struct quad_point){ posts->items[i].x_m, posts->items[i].y_m, 1, i };
	quadtree tree = quadtree_build(points, posts->count, limits);

	add_region(grid, &tree, 0, points);
	free(tree.items);
	free(points);
}

/*
 * Turn one place's counts for a season into rates.  A slot's other hours are pooled with a gamma prior worth one post,
 * whose mean is the place's share of the slot's posts: that carries sparse places, and records of a single day.
 */
static void fit_season(struct usual *usual, const struct slot *slots)
{
	double here = 0, everywhere = 0;

	for (int i = 0; i < SEASON_SLOTS; i++) {
		here += usual[i].all;
		everywhere += slots[i].posts;
	}
	for (int i = 0; i < SEASON_SLOTS; i++) {
		if (!slots[i].posts || !here)
			continue;
		double prior = here / everywhere * slots[i].posts / slots[i].hours;
		double each = 1 / (slots[i].hours - 1 + 1 / prior);

		usual[i] = (struct usual){ (float)((usual[i].all + 1) * each), (float)each };
	}
}

int geogrid_build(struct geogrid *grid, struct posts *posts, struct error *e)
{
	*grid = (struct geogrid){ .posts = posts, .calendar = calendar_of(posts) };
	find_places(grid);
	const struct calendar *calendar = &grid->calendar;
	size_t place_count = grid->region_of_place.count;

	if (memory_check((double)(place_count * calendar->slot_count * sizeof *grid->usual), "the geogrid", e))
		return -1;
	grid->usual = NEW(struct usual, place_count * calendar->slot_count);
	for (const struct post *p = posts->items; p < posts->items + posts->count; p++)
		grid->usual[p->place * calendar->slot_count + calendar->slot_of_hour[p->hour]].all++;
	for (size_t place = 0; place < place_count; place++)
		for (size_t slot = 1; slot < calendar->slot_count; slot += SEASON_SLOTS)
			fit_season(grid->usual + place * calendar->slot_count + slot, calendar->slots + slot);
	return 0;
}

void geogrid_free(struct geogrid *grid)
{
	calendar_free(&grid->calendar);
	free(grid->regions.items);
	free(grid->region_of_place.items);
	free(grid->usual);
}
