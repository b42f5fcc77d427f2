#include "detect/burst_report.h"
#include "io/svg.h"

enum {
	MAP_PX = 640,
	MARGIN_PX = 40,
	LIST_PX = 300,
	LISTED_MAX = 30,
	LINE_PX = 20,
	MARK_PX = 7,
	MARK_COLOUR = 0xd1342f
};

struct shown {
	char start[DATE_TEXT_SIZE], end[DATE_TEXT_SIZE];
	struct ground_circle circle;
};

static struct shown shown_of(const struct posts *posts, const struct burst *b)
{
	struct shown shown = { .circle.radius_m = b->radius_m };

	date_format(shown.start, posts_clock_s(posts, b->first_hour), posts->hours[b->first_hour].zone_s);
	date_format(shown.end, posts_clock_s(posts, b->end_hour), posts->hours[b->end_hour].zone_s);
	if (posts->on_globe)
		shown.circle = globe_circle(&posts->globe, b->x_m, b->y_m, b->radius_m);
	/* Room for the rounding of the centre, so that the circle as printed holds its posts. */
	shown.circle.radius_m = ceil(shown.circle.radius_m + 0.1);
	return shown;
}

void bursts_write_table(FILE *file, const struct geogrid *grid, const burst_list *bursts)
{
	fprintf(file, "start\tend\t%s\tradius_m\tcount\texpected\tscore\tp\n",
		grid->posts->on_globe ? "lat\tlon" : "x\ty");
	for (size_t i = 0; i < bursts->count; i++) {
		const struct burst *b = &bursts->items[i];
		struct shown s = shown_of(grid->posts, b);

		fprintf(file, "%s\t%s\t", s.start, s.end);
		if (grid->posts->on_globe)
			fprintf(file, "%.6f\t%.6f", s.circle.lat_degrees, s.circle.lon_degrees);
		else
			fprintf(file, "%.1f\t%.1f", b->x_m, b->y_m);
		fprintf(file, "\t%.0f\t%.0f\t%.5g\t%.1f\t%.3g\n", s.circle.radius_m, b->count, b->expected, b->score,
			b->p);
	}
}

void bursts_write_geojson(FILE *file, const struct geogrid *grid, const burst_list *bursts)
{
	fputs("{\"type\": \"FeatureCollection\", \"features\": [", file);
	for (size_t i = 0; i < bursts->count; i++) {
		const struct burst *b = &bursts->items[i];
		struct shown s = shown_of(grid->posts, b);

		fprintf(file,
			"%s\n{\"type\": \"Feature\", \"geometry\": {\"type\": \"Point\", \"coordinates\": [%.6f, %.6f]}, ",
			i ? "," : "", s.circle.lon_degrees, s.circle.lat_degrees);
		fprintf(file,
			"\"properties\": {\"rank\": %zu, \"start\": \"%s\", \"end\": \"%s\", \"radius_m\": %.0f, ",
			i + 1, s.start, s.end, s.circle.radius_m);
		fprintf(file, "\"count\": %.0f, \"expected\": %.5g, \"score\": %.1f, \"p\": %.3g}}", b->count,
			b->expected, b->score, b->p);
	}
	fputs("\n]}\n", file);
}

/* A square about all the posts. */
static struct svg_plot map_of(const struct posts *posts)
{
	double low[2] = { INFINITY, INFINITY }, high[2] = { -INFINITY, -INFINITY };

	for (const struct post *p = posts->items; p < posts->items + posts->count; p++) {
		low[0] = fmin(low[0], p->x_m);
		low[1] = fmin(low[1], p->y_m);
		high[0] = fmax(high[0], p->x_m);
		high[1] = fmax(high[1], p->y_m);
	}
	double half_m = 0.55 * fmax(100, fmax(high[0] - low[0], high[1] - low[1]));
	double x_m = (low[0] + high[0]) / 2, y_m = (low[1] + high[1]) / 2;

	return (struct svg_plot){ MARGIN_PX,
				  MARGIN_PX,
				  MAP_PX,
				  MAP_PX,
				  { .from = x_m - half_m, .to = x_m + half_m },
				  { .from = y_m - half_m, .to = y_m + half_m } };
}

static void draw_scale(FILE *file, double px_per_m)
{
	double length_m = svg_tick_step(MAP_PX / px_per_m, 8), y = MARGIN_PX + MAP_PX + LINE_PX;
	char text[32];

	snprintf(text, sizeof text, "%g km", length_m / 1000);
	svg_line(file, MARGIN_PX, y, MARGIN_PX + length_m * px_per_m, y, SVG_STROKE(SVG_INK, 2));
	svg_text(file, MARGIN_PX + length_m * px_per_m + 8, y + 4, 12, SVG_START, text);
}

void bursts_write_svg(FILE *file, const struct geogrid *grid, const burst_list *bursts)
{
	struct svg_plot map = map_of(grid->posts);
	double px_per_m = MAP_PX / (map.x.to - map.x.from);
	char text[128];

	svg_begin(file, 2 * MARGIN_PX + MAP_PX + LIST_PX, 2 * MARGIN_PX + MAP_PX, "Events");
	for (size_t i = 0; i < grid->region_of_place.count; i++) {
		const struct region *r = &grid->regions.items[grid->region_of_place.items[i]];

		svg_circle(file, svg_plot_x(&map, r->x_m), svg_plot_y(&map, r->y_m),
			   grid->region_of_place.count < 300 ? 3 : 1.2, SVG_FILL(0x7d8fa3));
	}
	svg_axes(file, &map);
	draw_scale(file, px_per_m);
	for (size_t i = 0; i < bursts->count; i++) {
		const struct burst *b = &bursts->items[i];
		double x = svg_plot_x(&map, b->x_m), y = svg_plot_y(&map, b->y_m),
		       radius = fmax(MARK_PX, b->radius_m * px_per_m);

		svg_circle(file, x, y, radius, SVG_STROKE(MARK_COLOUR, 0.7 + 2 * b->score / bursts->items->score));
		if (i >= LISTED_MAX)
			continue;
		/* Events often share a place, so their numbers stand at different bearings. */
		snprintf(text, sizeof text, "%zu", i + 1);
		svg_text(file, x + (radius + 10) * sin(2.4 * (double)i), y + 5 - (radius + 10) * cos(2.4 * (double)i),
			 14, SVG_MIDDLE, text);
		snprintf(text, sizeof text, "%zu.  %.16s, %d h: %.0f for %.3g", i + 1, shown_of(grid->posts, b).start,
			 b->end_hour - b->first_hour, b->count, b->expected);
		svg_text(file, MARGIN_PX + MAP_PX + 15, MARGIN_PX + LINE_PX * (double)(i + 1), 13, SVG_START, text);
	}
	svg_end(file);
}
