/* The General Modeling Network Specification. */
#include "base/cli.h"
#include "base/text.h"
#include "import/import.h"
#include "io/table.h"
#include "space/utm.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct reader {
	struct network *net;
	double short_m, long_m, speed_m_s; /* the units */
	bool names_plane;                  /* a crs other than degrees */
};

struct unit {
	const char *name;
	double size;
};

static const struct unit lengths_m[] = { { "m", 1 },         { "meter", 1 },        { "metre", 1 },
					 { "km", 1000 },     { "kilometer", 1000 }, { "kilometre", 1000 },
					 { "ft", 0.3048 },   { "foot", 0.3048 },    { "feet", 0.3048 },
					 { "mi", 1609.344 }, { "mile", 1609.344 },  { 0 } };
static const struct unit speeds_m_s[] = { { "kph", 1 / 3.6 },
					  { "kmph", 1 / 3.6 },
					  { "km/h", 1 / 3.6 },
					  { "kmh", 1 / 3.6 },
					  { "mph", 0.44704 },
					  { "m/s", 1 },
					  { 0 } };

static int read_unit(struct table *table, int column, const struct unit *units, double *size, struct error *e)
{
	const char *name = table_text(table, column);

	for (; *name && units->name; units++) {
		size_t length = strlen(units->name);

		if (!strncasecmp(name, units->name, length) && (!name[length] || !strcasecmp(name + length, "s"))) {
			*size = units->size;
			return 0;
		}
	}
	return *name ? table_fail(table, e, "column %s: unknown unit \"%.40s\"", table_heading(table, column), name)
		     : 0;
}

static const struct column config_columns[] = { { "short_length", NULL, true },
						{ "long_length", NULL, false },
						{ "speed", NULL, false },
						{ "crs", NULL, true },
						{ 0 } };

static int read_config(struct reader *r, struct table *table, struct error *e)
{
	enum { SHORT, LONG, SPEED, CRS };
	const char *crs = table_text(table, CRS);

	r->names_plane = *crs && !strstr(crs, "4326") && !strstr(crs, "4269") && !strcasestr(crs, "WGS84");
	if (read_unit(table, SHORT, lengths_m, &r->short_m, e) || read_unit(table, LONG, lengths_m, &r->long_m, e))
		return -1;
	return read_unit(table, SPEED, speeds_m_s, &r->speed_m_s, e);
}

static const struct column node_columns[] = {
	{ "node_id", NULL, false }, { "x_coord", NULL, false }, { "y_coord", NULL, false }, { 0 }
};

static int read_node(struct reader *r, struct table *table, struct error *e)
{
	enum { ID, X, Y };
	struct point place;

	if (table_real(table, X, &place.x_m, e) || table_real(table, Y, &place.y_m, e))
		return -1;
	if (fabs(place.x_m) > 1e8 || fabs(place.y_m) > 1e8)
		return table_fail(table, e, "a coordinate is beyond 1e8");
	return network_add_node(r->net, table_text(table, ID), place)
		       ? 0
		       : table_fail(table, e, "there are two nodes %.60s", table_text(table, ID));
}

enum { LINK_ID, FROM, TO, DIRECTED, LENGTH, CAPACITY, SPEED, LANES, USES };
static const struct column link_columns[] = { { "link_id", NULL, false },     { "from_node_id", NULL, false },
					      { "to_node_id", NULL, false },  { "directed", NULL, true },
					      { "length", NULL, true },       { "capacity", NULL, true },
					      { "free_speed", NULL, true },   { "lanes", NULL, true },
					      { "allowed_uses", NULL, true }, { 0 } };

static int read_end(const struct network *net, struct table *table, int column, uint32_t *node, struct error *e)
{
	const char *id = table_text(table, column);
	ptrdiff_t found = map_find(&net->node_ids, id, strlen(id));

	*node = found;
	return found < 0 ? table_fail(table, e, "there is no node \"%.60s\"", id) : 0;
}

static bool allows_cars(const char *uses)
{
	return !*uses || strcasestr(uses, "auto") || strcasestr(uses, "car") || strcasestr(uses, "sov") ||
	       strcasestr(uses, "all");
}

/* MATSim's routes part ids by blanks, so these become underscores. */
static int add_link(struct network *net, struct table *table, struct link link, const char *suffix, struct error *e)
{
	char *id = alloc_printf("%s%s", table_text(table, LINK_ID), suffix);

	for (char *blank = id; (blank = strpbrk(blank, " \t"));)
		*blank = '_';
	int status = network_add_link(net, id, link) ? 0 : table_fail(table, e, "there are two links %.60s", id);

	free(id);
	return status;
}

static int read_link(struct reader *r, struct table *table, struct error *e)
{
	const char *directed = table_text(table, DIRECTED);
	struct link link = {
		.for_cars = true, .length_m = NAN, .lanes = 1, .capacity = 1000, .speed_m_s = 50 / 3.6 / r->speed_m_s
	};

	if (read_end(r->net, table, FROM, &link.from, e) || read_end(r->net, table, TO, &link.to, e) ||
	    table_real(table, LENGTH, &link.length_m, e) || table_real(table, CAPACITY, &link.capacity, e) ||
	    table_real(table, SPEED, &link.speed_m_s, e) || table_real(table, LANES, &link.lanes, e))
		return -1;
	if (!allows_cars(table_text(table, USES)) || link.lanes == 0)
		return 0;
	if (link.length_m < 0 || link.length_m > 1e9 || fmin(link.capacity, link.lanes) < 0 || link.speed_m_s < 0.01 ||
	    fmax(link.capacity * link.lanes, link.speed_m_s) > 1e9)
		return table_fail(table, e, "length, capacity, lanes or free_speed is out of range");
	link.capacity *= link.lanes;
	link.speed_m_s *= r->speed_m_s;
	if (add_link(r->net, table, link, "", e))
		return -1;
	if (strcmp(directed, "0") && strcasecmp(directed, "false") && strcasecmp(directed, "no"))
		return 0;
	uint32_t from = link.from;

	link.from = link.to;
	link.to = from;
	return add_link(r->net, table, link, "r", e);
}

static int read_file(struct reader *r, const char *folder, const char *name, const struct column *columns,
		     int (*read_row)(struct reader *, struct table *, struct error *), struct error *e)
{
	char *path = alloc_printf("%s/%s.csv.gz", folder, name);
	struct table *table = NULL;
	int more = 0;

	if (access(path, F_OK))
		path[strlen(path) - strlen(".gz")] = 0;
	if ((columns != config_columns || !access(path, F_OK)) && !(table = table_open(path, columns, e)))
		more = -1;
	while (table && (more = table_next(table, e)) > 0 && !(more = read_row(r, table, e)))
		;
	if (table)
		table_close(table);
	free(path);
	return more;
}

static void project(struct reader *r)
{
	struct network *net = r->net;
	bool in_degrees = !r->names_plane && net->nodes.count;

	for (size_t i = 0; i < net->nodes.count; i++)
		in_degrees &= fabs(net->nodes.items[i].x_m) <= 180 && fabs(net->nodes.items[i].y_m) < 89;
	int zone = in_degrees ? utm_zone_at(net->nodes.items[0].y_m, net->nodes.items[0].x_m) : 0;

	if (zone)
		net->crs = alloc_printf("EPSG:%d", zone);
	for (size_t i = 0; i < net->nodes.count; i++) {
		struct point *p = &net->nodes.items[i];

		*p = zone ? utm_project(zone, p->y_m, p->x_m)
			  : (struct point){ p->x_m * r->short_m, p->y_m * r->short_m };
	}
}

static double beeline_m(const struct network *net, const struct link *link)
{
	struct point from = net->nodes.items[link->from], to = net->nodes.items[link->to];

	return hypot(to.x_m - from.x_m, to.y_m - from.y_m);
}

/* Real files often give lengths in their short unit, which the distances between nodes show. */
static int settle_lengths(struct reader *r, const char *folder, struct error *e)
{
	const double least_detour = 0.25, most_detour = 4;
	struct link *links = r->net->links.items;
	double given = 0, straight_m = 0, unit_m = r->long_m;

	for (size_t i = 0; i < r->net->links.count; i++)
		if (!isnan(links[i].length_m)) {
			given += links[i].length_m;
			straight_m += beeline_m(r->net, &links[i]);
		}
	if (given * unit_m > most_detour * straight_m)
		unit_m = r->short_m;
	if (given * unit_m > most_detour * straight_m || given * unit_m < least_detour * straight_m)
		return error_set(
			e,
			"%s: the links' lengths are %.3g times the distances between their nodes; give the units as "
			"short_length and long_length in config.csv",
			folder, given * r->long_m / straight_m);
	if (unit_m != r->long_m)
		cli_note("the links' lengths fit the unit short_length, not long_length, and are read so");
	for (size_t i = 0; i < r->net->links.count; i++)
		links[i].length_m =
			isnan(links[i].length_m) ? beeline_m(r->net, &links[i]) : links[i].length_m * unit_m;
	return 0;
}

int import_gmns(struct network *net, const char *folder, struct error *e)
{
	struct reader r = { net, .short_m = 1, .long_m = 1, .speed_m_s = 1 / 3.6 };

	if (read_file(&r, folder, "config", config_columns, read_config, e) ||
	    read_file(&r, folder, "node", node_columns, read_node, e) ||
	    read_file(&r, folder, "link", link_columns, read_link, e))
		return -1;
	project(&r);
	return settle_lengths(&r, folder, e);
}
