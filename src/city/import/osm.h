/* What is kept of an OpenStreetMap file while it is read. */
#pragma once
#include "roads/network.h"

struct osm_node {
	int64_t id;
	int32_t lat_e7, lon_e7; /* degrees x 1e7, as OSM stores them */
};

struct road_kind {
	const char *highway;
	double lanes, speed_km_h, lane_capacity; /* each way; per hour */
	bool one_way, slows_at_junctions;
};

enum { FORWARD, BACKWARD };

struct osm_way {
	int64_t id;
	size_t first_ref, ref_count;
	const struct road_kind *kind;
	double lanes[2];   /* 0 where cars may not go */
	double limit_km_h; /* 0 if it is not tagged */
};

/* Starts zeroed. */
struct osm {
	ARRAY(struct osm_node) nodes;
	ARRAY(struct osm_way) ways;
	ARRAY(int64_t) refs;
	size_t refs_taken;
};

/* False for a place that is not on the Earth. */
bool osm_add_node(struct osm *, int64_t id, double lat_degrees, double lon_degrees);

/* Its nodes are the refs that were added since the last way.  tags has keys and values by turns, then NULL. */
void osm_add_way(struct osm *, int64_t id, const char *const *tags);

/* Length, speed, lanes and capacity, for a stretch of the way in one direction. */
struct link osm_describe(const struct osm_way *, int direction, double length_m);

int osm_read(struct osm *, const char *path, struct error *e);
