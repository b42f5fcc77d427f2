/* Posts: the times and places that events are sought in, on a map in metres and a line of whole hours. */
#pragma once
#include "base/alloc.h"
#include "detect/dates.h"
#include "detect/globe.h"

struct post {
	double x_m, y_m;
	int32_t hour;
	uint32_t place; /* its cell in the geogrid */
};

struct hour {
	size_t first_post;
	int32_t zone_s; /* of the last post so far, so that summer time is followed */
};

struct posts {
	struct post *items; /* by hour, then by position */
	size_t count, placeless_rows;
	struct hour *hours; /* with one more, where the last hour ends */
	int32_t hour_count;
	int64_t start_s; /* of hour 0: UTC, or the wall clock when no zone is given */
	bool on_globe;
	struct globe globe;
};

/* Read a table of "time lat lon" or "time x y".  order is an enum date_order, or -1 to tell it from the dates. */
int posts_read(struct posts *, const char *path, int order, struct error *e);
void posts_free(struct posts *);

/* The wall clock at the start of an hour, from 1970. */
int64_t posts_clock_s(const struct posts *, int32_t hour);
