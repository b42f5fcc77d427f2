/* A person for each trip of an origin-destination table. */
#include "people/makers.h"
#include "people/sites.h"
#include <math.h>
#include <stdlib.h>

enum { ORIGIN, DESTINATION, TRIPS, START, END };

struct flow {
	uint32_t from_zone, to_zone;
	int32_t start_s, end_s; /* NO_TIME: in the morning peak */
	double trips;
};
typedef ARRAY(struct flow) flow_list;

static int read_zone(struct table *table, int column, struct zones *zones, uint32_t *zone, struct error *e)
{
	const char *name = table_text(table, column);
	ptrdiff_t found = zones_find(zones, name);

	*zone = found;
	return found < 0 ? table_fail(table, e, "there is no zone \"%.60s\"", name) : 0;
}

static int read_flow(struct table *table, struct zones *zones, struct flow *flow, struct error *e)
{
	*flow = (struct flow){ .start_s = NO_TIME, .end_s = NO_TIME };
	if (read_zone(table, ORIGIN, zones, &flow->from_zone, e) ||
	    read_zone(table, DESTINATION, zones, &flow->to_zone, e) || table_real(table, TRIPS, &flow->trips, e) ||
	    daytime_cell(table, START, &flow->start_s, e) || daytime_cell(table, END, &flow->end_s, e))
		return -1;
	if (flow->trips < 0)
		return table_fail(table, e, "the number of trips is negative");
	if ((flow->start_s == NO_TIME) != (flow->end_s == NO_TIME) || flow->end_s < flow->start_s)
		return table_fail(table, e, "give both a start and a later end, or neither");
	return 0;
}

static int read_flows(const struct demand *demand, flow_list *flows, double *total, struct error *e)
{
	static const struct column columns[] = { { "origin|from|orig_taz|o_zone_id|from_zone", NULL, false },
						 { "destination|to|dest_taz|d_zone_id|to_zone", NULL, false },
						 { "trips|total|volume|flow|count", NULL, false },
						 { "start", "s", true },
						 { "end", "s", true },
						 { 0 } };
	struct table *table = table_open(demand->path, columns, e);
	struct flow flow;
	int more;

	if (!table)
		return -1;
	while ((more = table_next(table, e)) > 0 && !(more = read_flow(table, demand->zones, &flow, e))) {
		PUSH(flows, flow);
		*total += flow.trips;
	}
	if (!more && !(*total > 0 && *total <= (demand->count ? 1e300 : MOST_STAGES / 3.0)))
		more = table_fail(table, e, "the trips must add up to above 0, and to at most %d", MOST_STAGES / 3);
	table_close(table);
	return more;
}

/* By zone.  One that has no street of its own gets the nearest. */
static site_list *find_sites(const struct network *net, const struct zones *zones)
{
	site_list *sites = NEW(site_list, zones->centres.count);
	struct link_finder finder = { .net = net };
	bool *core = network_core(net);

	for (uint32_t link = 0; link < net->links.count; link++)
		if (link_is_within(&net->links.items[link], core))
			sites_add(&sites[zones->zone_of_link[link]], link, link_frontage(&net->links.items[link]));
	for (size_t zone = 0; zone < zones->centres.count; zone++)
		if (!sites[zone].count)
			sites_add(&sites[zone], link_finder_nearest(&finder, zones->centres.items[zone]), 1);
	link_finder_free(&finder);
	free(core);
	return sites;
}

enum { HOME = MODE_CAR + 1, WORK };

static int put_traveller(struct plans_writer *w, const site_list *sites, const struct flow *flow, bool one_way,
			 uint64_t seed, struct error *e)
{
	struct random random = random_stream(seed, w->count);
	struct stage stages[3];
	char id[NUMBER_TEXT_SIZE];

	stages[0] = sites_draw(&sites[flow->from_zone], w->people->net, &random);
	stages[1] = sites_draw(&sites[flow->to_zone], w->people->net, &random);
	stages[0].activity = HOME;
	stages[1].activity = WORK;
	stages[2] = stages[0];
	stages[0].mode = MODE_CAR;
	stages[0].end_s = flow->start_s == NO_TIME
				  ? time_about(&random, 7.5, 0.9)
				  : flow->start_s + (int32_t)(random_uniform(&random) * (flow->end_s - flow->start_s));
	if (!one_way) {
		stages[1].mode = MODE_CAR;
		stages[1].duration_s = time_about(&random, 8.5, 1);
	}
	*format_integer(id, (int64_t)w->count + 1) = 0;
	return plans_put(w, id, stages, one_way ? 2 : 3, e);
}

int make_from_demand(struct plans_writer *w, const struct network *net, const struct demand *demand, uint64_t seed,
		     struct error *e)
{
	struct population names = population_create(net);
	flow_list flows = { 0 };
	double total = 0, so_far = 0;

	population_name(&names, "home");
	population_name(&names, "work");
	int status = read_flows(demand, &flows, &total, e) ? -1 : plans_begin(w, &names, e);
	site_list *sites = find_sites(net, demand->zones);

	/* Fractions of trips are carried on to the next row. */
	for (size_t i = 0; !status && i < flows.count; i++) {
		so_far += flows.items[i].trips;
		double due = round(demand->count ? so_far / total * (double)demand->count : so_far);

		while (!status && (double)w->count < due)
			status = put_traveller(w, sites, &flows.items[i], demand->one_way, seed, e);
	}
	for (size_t zone = 0; zone < demand->zones->centres.count; zone++)
		free(sites[zone].items);
	free(sites);
	free(flows.items);
	population_free(&names);
	return status;
}
