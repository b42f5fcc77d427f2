/* Ways become links between junctions; the nodes that only give a road its shape are dropped. */
#include "base/text.h"
#include "import/import.h"
#include "import/osm.h"
#include "space/utm.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ABSENT = -1, JUNCTION = 2 };

struct builder {
	struct osm osm; /* its refs become places in its nodes, or ABSENT */
	uint8_t *uses;  /* by node, up to JUNCTION */
	int zone;
	struct network *net;
};

static int by_id(const void *left, const void *right)
{
	int64_t a = ((const struct osm_node *)left)->id, b = ((const struct osm_node *)right)->id;

	return (a > b) - (a < b);
}

static void find_nodes(struct osm *osm)
{
	bool sorted = true;

	for (size_t i = 1; sorted && i < osm->nodes.count; i++)
		sorted = osm->nodes.items[i - 1].id <= osm->nodes.items[i].id;
	if (!sorted)
		qsort(osm->nodes.items, osm->nodes.count, sizeof *osm->nodes.items, by_id);
	for (size_t i = 0; i < osm->refs.count; i++) {
		const struct osm_node wanted = { .id = osm->refs.items[i] };
		const struct osm_node *node =
			bsearch(&wanted, osm->nodes.items, osm->nodes.count, sizeof wanted, by_id);

		osm->refs.items[i] = node ? node - osm->nodes.items : ABSENT;
	}
}

/* A junction is used twice or ends a way.  Extracts lack nodes beyond their border, which ends a way too. */
static void find_junctions(struct builder *b)
{
	b->uses = NEW(uint8_t, b->osm.nodes.count);
	for (size_t w = 0; w < b->osm.ways.count; w++) {
		const struct osm_way *way = &b->osm.ways.items[w];

		for (size_t i = 0; i < way->ref_count; i++) {
			const int64_t *ref = &b->osm.refs.items[way->first_ref + i];
			bool ends = i == 0 || i + 1 == way->ref_count || ref[-1] == ABSENT || ref[1] == ABSENT;

			if (*ref != ABSENT)
				b->uses[*ref] = ends || b->uses[*ref] ? JUNCTION : 1;
		}
	}
}

/* The zone of the roads' mean direction from the Earth's axis, which is right across the date line too. */
static int choose_zone(const struct builder *b)
{
	double lat_degrees = 0, east = 0, out = 0;

	for (size_t i = 0; i < b->osm.nodes.count; i++)
		if (b->uses[i] == JUNCTION) {
			lat_degrees += 1e-7 * b->osm.nodes.items[i].lat_e7;
			east += sin(1e-7 * b->osm.nodes.items[i].lon_e7 * M_PI / 180);
			out += cos(1e-7 * b->osm.nodes.items[i].lon_e7 * M_PI / 180);
		}
	return utm_zone_at(lat_degrees, atan2(east, out) * 180 / M_PI);
}

static struct point place_of(const struct builder *b, int64_t node)
{
	return utm_project(b->zone, 1e-7 * b->osm.nodes.items[node].lat_e7, 1e-7 * b->osm.nodes.items[node].lon_e7);
}

static uint32_t network_node(struct builder *b, int64_t node)
{
	char id[NUMBER_TEXT_SIZE];

	*format_integer(id, b->osm.nodes.items[node].id) = 0;
	network_add_node(b->net, id, place_of(b, node));
	return map_find(&b->net->node_ids, id, strlen(id));
}

static void add_links(struct builder *b, const struct osm_way *way, const int64_t *refs, size_t first, size_t last)
{
	const uint32_t ends[] = { network_node(b, refs[first]), network_node(b, refs[last]) };
	struct point here = b->net->nodes.items[ends[0]];
	double length_m = 0;
	char id[2 * NUMBER_TEXT_SIZE];

	for (size_t i = first + 1; i <= last; i++) {
		struct point next = place_of(b, refs[i]);

		length_m += hypot(next.x_m - here.x_m, next.y_m - here.y_m);
		here = next;
	}
	for (int direction = FORWARD; direction <= BACKWARD; direction++) {
		struct link link = osm_describe(way, direction, length_m);

		link.from = ends[direction];
		link.to = ends[!direction];
		snprintf(id, sizeof id, "%lld_%zu%c", (long long)way->id, first, direction == FORWARD ? 'f' : 'r');
		if (link.lanes > 0)
			network_add_link(b->net, id, link);
	}
}

static void split_way(struct builder *b, const struct osm_way *way)
{
	const int64_t *refs = b->osm.refs.items + way->first_ref;

	for (size_t first = 0, last = 1; last < way->ref_count; last++) {
		if (refs[first] != ABSENT && refs[last] != ABSENT && b->uses[refs[last]] != JUNCTION)
			continue;
		size_t middle = (first + last) / 2;

		if (refs[first] != refs[last] && refs[first] != ABSENT && refs[last] != ABSENT) {
			add_links(b, way, refs, first, last);
		} else if (refs[first] == refs[last] && middle > first) {
			/* A loop gets a node half way round. */
			add_links(b, way, refs, first, middle);
			add_links(b, way, refs, middle, last);
		}
		first = last;
	}
}

int import_osm(struct network *net, const char *path, struct error *e)
{
	struct builder b = { .net = net };
	int status = osm_read(&b.osm, path, e);

	if (!status && b.osm.nodes.count && b.osm.ways.count) {
		find_nodes(&b.osm);
		find_junctions(&b);
		b.zone = choose_zone(&b);
		net->crs = alloc_printf("EPSG:%d", b.zone);
		for (size_t i = 0; i < b.osm.ways.count; i++)
			split_way(&b, &b.osm.ways.items[i]);
	}
	free(b.osm.nodes.items);
	free(b.osm.ways.items);
	free(b.osm.refs.items);
	free(b.uses);
	return status;
}
