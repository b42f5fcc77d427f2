#include "space/zones.h"
#include "base/text.h"
#include "io/table.h"
#include "space/utm.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ZONE, NODE, X, Y, LAT, LON };

static const struct column columns[] = { { "zone|zone_id|taz", NULL, false },
					 { "node_id|node", NULL, true },
					 { "x|x_coord", "m", true },
					 { "y|y_coord", "m", true },
					 { "lat|latitude", NULL, true },
					 { "lon|longitude|lng", NULL, true },
					 { 0 } };

typedef ARRAY(double) count_list;

/* A zone's centre is the running mean of its points. */
static uint32_t add_point(struct zones *zones, count_list *counts, const char *name, struct point place)
{
	uint32_t zone = map_add(&zones->names, name, strlen(name));

	if (zone == zones->centres.count) {
		PUSH(&zones->centres, place);
		PUSH(counts, 0);
	}
	struct point *centre = &zones->centres.items[zone];
	double count = ++counts->items[zone];

	centre->x_m += (place.x_m - centre->x_m) / count;
	centre->y_m += (place.y_m - centre->y_m) / count;
	return zone;
}

/* Returns 1, or 0 for a node that the network has left out, or -1. */
static int read_place(struct table *table, const struct network *net, struct point *place, struct error *e)
{
	const char *id = table_text(table, NODE);
	bool on_globe = !table_has(table, X);
	double first = NAN, second = NAN;

	/* GMNS has its own units and projection, so its nodes are found by id. */
	if (*id) {
		ptrdiff_t node = map_find(&net->node_ids, id, strlen(id));

		if (node >= 0)
			*place = net->nodes.items[node];
		return node >= 0;
	}
	if (table_real(table, on_globe ? LAT : X, &first, e) || table_real(table, on_globe ? LON : Y, &second, e))
		return -1;
	if (!(fabs(first) <= (on_globe ? 89 : 1e9) && fabs(second) <= (on_globe ? 180 : 1e9)))
		return table_fail(table, e, "a zone's point needs a node_id, x and y in metres, or lat and lon");
	if (on_globe && !utm_zone_named(net->crs))
		return table_fail(table, e, "the network is not in UTM, so give x and y instead of lat and lon");
	*place = on_globe ? utm_project(utm_zone_named(net->crs), first, second) : (struct point){ first, second };
	return 1;
}

static int read_points(struct zones *zones, const struct network *net, struct table *table, struct nearest *points,
		       struct error *e)
{
	count_list counts = { 0 };
	struct point place = { 0 };
	int more;

	while ((more = table_next(table, e)) > 0) {
		const char *name = table_text(table, ZONE);

		if (!strcasecmp(name, "total") || !strcasecmp(name, "sum"))
			more = table_fail(table, e, "this looks like a row of sums, not a zone; remove it");
		else if (*name && (more = read_place(table, net, &place, e)) > 0)
			nearest_add(points, place, add_point(zones, &counts, name, place));
		if (more < 0)
			break;
	}
	free(counts.items);
	return more || points->points.count ? more : table_fail(table, e, "no zone has a point on this network");
}

int zones_load(struct zones *zones, const struct network *net, const char *path, struct error *e)
{
	struct table *table = table_open(path, columns, e);
	struct nearest points = { 0 };

	if (!table)
		return -1;
	*zones = (struct zones){ .zone_of_link = NEW(uint32_t, net->links.count),
				 .centroids = table_has(table, NODE) ? net : NULL };
	int status = read_points(zones, net, table, &points, e);

	for (uint32_t link = 0; !status && link < net->links.count; link++)
		zones->zone_of_link[link] = nearest_item(&points, network_along(net, link, 0.5));
	nearest_free(&points);
	table_close(table);
	return status;
}

ptrdiff_t zones_find(struct zones *zones, const char *name)
{
	ptrdiff_t zone = map_find(&zones->names, name, strlen(name));
	ptrdiff_t node = zone < 0 && zones->centroids ? map_find(&zones->centroids->node_ids, name, strlen(name)) : -1;

	if (node < 0)
		return zone;
	PUSH(&zones->centres, zones->centroids->nodes.items[node]);
	return (ptrdiff_t)map_add(&zones->names, name, strlen(name));
}

struct zones zones_of_tiling(const struct tiling *tiling, const struct network *net)
{
	struct zones zones = { .zone_of_link = alloc_copy(tiling->block_of_link, net->links.count, sizeof(uint32_t)) };
	count_list counts = { 0 };
	char name[NUMBER_TEXT_SIZE];

	for (uint32_t block = 0; block < tiling->count; block++) {
		*format_integer(name, block + 1) = 0;
		add_point(&zones, &counts, name, (struct point){ 0 });
		counts.items[block] = 0;
	}
	for (uint32_t node = 0; node < net->nodes.count; node++)
		add_point(&zones, &counts, map_key(&zones.names, tiling->block_of_node[node]), net->nodes.items[node]);
	free(counts.items);
	return zones;
}

void zones_free(struct zones *zones)
{
	map_free(&zones->names);
	free(zones->centres.items);
	free(zones->zone_of_link);
}
