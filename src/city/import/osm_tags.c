/* What tags mean for traffic.  The defaults are those of MATSim's OSM reader, so that networks are comparable. */
#include "base/text.h"
#include "import/osm.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct road_kind kinds[] = {
	{ "motorway", 2, 120, 2000, true, false },     { "motorway_link", 1, 80, 1500, true, false },
	{ "trunk", 1, 80, 2000, false, true },         { "trunk_link", 1, 50, 1500, false, true },
	{ "primary", 1, 80, 1500, false, true },       { "primary_link", 1, 60, 1500, false, true },
	{ "secondary", 1, 30, 800, false, true },      { "secondary_link", 1, 30, 800, false, true },
	{ "tertiary", 1, 25, 600, false, true },       { "tertiary_link", 1, 25, 600, false, true },
	{ "unclassified", 1, 15, 600, false, false },  { "residential", 1, 15, 600, false, false },
	{ "living_street", 1, 10, 300, false, false },
};

static const char *tag(const char *const *tags, const char *key)
{
	for (; *tags; tags += 2)
		if (!strcmp(tags[0], key))
			return tags[1];
	return "";
}

static bool is_one_of(const char *value, const char *const *words)
{
	while (*words && strcmp(*words, value))
		words++;
	return *words;
}
#define IS_ONE_OF(value, ...) is_one_of(value, (const char *const[]){ __VA_ARGS__, NULL })

/* The number that a value starts with, or 0 if that is not from 1 to the most that makes sense. */
static double leading_number(const char *value, double most)
{
	double number = strtod(value, NULL);

	return number >= 1 && number <= most ? number : 0;
}

/* The most specific tag decides. */
static bool bars_cars(const char *const *tags)
{
	static const char *const keys[] = { "motorcar", "motor_vehicle", "vehicle", "access" };

	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (*tag(tags, keys[i]))
			return !strcmp(tag(tags, keys[i]), "no");
	return false;
}

static void count_lanes(struct osm_way *way, const char *const *tags)
{
	const char *oneway = tag(tags, "oneway");
	bool implied = !*oneway && (way->kind->one_way || IS_ONE_OF(tag(tags, "junction"), "roundabout", "circular"));
	const bool open[] = { !IS_ONE_OF(oneway, "-1", "reverse"), !implied && !IS_ONE_OF(oneway, "yes", "true", "1") };
	double shared = leading_number(tag(tags, "lanes"), 50) / (open[FORWARD] && open[BACKWARD] ? 2 : 1);

	for (int direction = FORWARD; direction <= BACKWARD; direction++) {
		double own = leading_number(tag(tags, direction == FORWARD ? "lanes:forward" : "lanes:backward"), 50);

		if (open[direction])
			way->lanes[direction] = own ? own : shared ? fmax(shared, 1) : way->kind->lanes;
	}
}

void osm_add_way(struct osm *osm, int64_t id, const char *const *tags)
{
	const double km_per_mile = 1.609344;
	const char *highway = tag(tags, "highway"), *limit = tag(tags, "maxspeed");
	struct osm_way way = { .id = id, .first_ref = osm->refs_taken, .ref_count = osm->refs.count - osm->refs_taken };

	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		if (!strcmp(highway, kinds[i].highway))
			way.kind = &kinds[i];
	if (!way.kind || bars_cars(tags) || !strcmp(tag(tags, "area"), "yes")) {
		osm->refs.count = osm->refs_taken;
		return;
	}
	osm->refs_taken = osm->refs.count;
	way.limit_km_h = leading_number(limit, 300) * (text_ends(limit, "mph") ? km_per_mile : 1);
	count_lanes(&way, tags);
	PUSH(&osm->ways, way);
}

bool osm_add_node(struct osm *osm, int64_t id, double lat_degrees, double lon_degrees)
{
	if (!(fabs(lat_degrees) <= 90 && fabs(lon_degrees) <= 180))
		return false;
	PUSH(&osm->nodes,
	     (struct osm_node){ id, (int32_t)lrint(1e7 * lat_degrees), (int32_t)lrint(1e7 * lon_degrees) });
	return true;
}

struct link osm_describe(const struct osm_way *way, int direction, double length_m)
{
	const double urban_limit_km_h = 51, urban_share = 0.9, crawl_km_h = 10, open_road_m = 300, short_link_m = 50;
	const struct road_kind *kind = way->kind;
	double speed_km_h = way->limit_km_h * (way->limit_km_h < urban_limit_km_h ? urban_share : 1);

	if (speed_km_h == 0 && kind->slows_at_junctions)
		speed_km_h = crawl_km_h + (kind->speed_km_h - crawl_km_h) * fmin(length_m / open_road_m, 1);
	if (speed_km_h == 0)
		speed_km_h = kind->speed_km_h;
	return (struct link){ .for_cars = true,
			      .length_m = fmax(length_m, 0.01),
			      .speed_m_s = speed_km_h / 3.6,
			      .lanes = way->lanes[direction],
			      .capacity =
				      way->lanes[direction] * kind->lane_capacity * (length_m < short_link_m ? 2 : 1) };
}
