#include "base/cli.h"
#include "base/progress.h"
#include "formats/network_xml.h"
#include "people/makers.h"

enum { USUAL_COUNT = 10000, MOST_PERSONS = MOST_STAGES / 5 };

static const char *output_path, *zones_path;
static struct demand demand;
static int64_t copies, seed = 1;
static bool as_xml, commuters;

static const struct opt options[] = {
	OPT_INTEGER('n', "persons", "N", &demand.count, 1, MOST_PERSONS,
		    "Make N persons (default: 10000, or one for each trip of --od)."),
	OPT_TEXT(0, "od", "FILE", &demand.path, "Make them from a table of origin, destination and trips."),
	OPT_TEXT(0, "zones", "FILE", &zones_path, "The zones of that table: GMNS nodes, or a table of points."),
	OPT_FLAG(0, "one-way", &demand.one_way, "Leave out the way back, for a table that holds it already."),
	OPT_INTEGER(0, "clone", "K", &copies, 1, 1000000, "Make K persons of each one in the plans."),
	OPT_FLAG(0, "commuters", &commuters, "Clone only those who always drive, and give them fixed hours."),
	OPT_SEED(&seed),
	OPT_OUTPUT(&output_path),
	OPT_XML(&as_xml),
	{ 0 }
};
static const struct cli cli = { "make plans for a day in a city",
				"[-n N] network\n--od FILE --zones FILE network\n--clone K network [plans]", options,
				.min_operands = 1, .max_operands = 2 };

static void check_usage(const char *plans_path)
{
	if (!demand.path != !zones_path)
		cli_usage("--od and --zones go together");
	if (demand.one_way && !demand.path)
		cli_usage("--one-way needs --od");
	if (!copies && (plans_path || commuters))
		cli_usage("%s needs --clone", plans_path ? "a file of plans" : "--commuters");
	if (copies && (demand.path || demand.count))
		cli_usage("--clone goes with neither --od nor -n");
}

static int make(struct plans_writer *w, const struct network *net, const char *plans_path, struct error *e)
{
	struct population people = { 0 };
	struct zones zones = { 0 };
	int status;

	demand.zones = &zones;
	if (demand.path)
		status = zones_load(&zones, net, zones_path, e) ? -1 : make_from_demand(w, net, &demand, seed, e);
	else if (!copies)
		status = make_synthetic(w, net, demand.count ? demand.count : USUAL_COUNT, seed, e);
	else if (!(status = plans_load(&people, net, plans_path, e)))
		status = commuters ? make_commuter_clones(w, &people, copies, e)
				   : make_clones(w, &people, copies, seed, e);
	progress_end();
	population_free(&people);
	zones_free(&zones);
	return status;
}

int main(int argc, char **argv)
{
	char **operands = cli_parse(&cli, argc, argv);
	struct network net;
	struct plans_writer writer;
	struct error e;

	check_usage(operands[1]);
	stats_phase("read");
	if (network_load(&net, operands[0], &e) || plans_open(&writer, output_path, as_xml, &e))
		cli_die(&e);
	stats_phase("make");
	if (make(&writer, &net, operands[1], &e) || plans_commit(&writer, &e))
		cli_die(&e);
	stats_work((double)writer.count, "persons");
	network_free(&net);
	return cli_finish();
}
