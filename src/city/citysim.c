#include "base/cli.h"
#include "base/progress.h"
#include "formats/matsim_config.h"
#include "formats/network_xml.h"
#include "formats/plans.h"
#include "par/ranks.h"
#include "par/threads.h"
#include "report/reports.h"
#include <stdlib.h>

/* Tables in the order in which they are written; then the two outputs of other kinds. */
enum {
	TRIPS,
	LINKS,
	EVENTS,
	POSITIONS,
	DISTRICTS,
	LOADS,
	GRAPH,
	CONTACTS,
	SUMMARY,
	TABLES,
	MAP = TABLES,
	PLANS,
	OUTPUTS
};

/* Threads meet every simulated second, so each needs this many legs to gain more than that costs. */
enum { STAGES_PER_THREAD = 200000 };

static void (*const reporters[TABLES])(const struct findings *,
				       FILE *) = { report_trips,     report_links,     report_events,
						   report_positions, report_districts, report_loads,
						   report_graph,     report_contacts,  report_summary };

static struct study study = {
	.plan = { .rules = { 1, 1, .stuck_s = 10, .seed = 1 }, .days = 1, .bin_s = 900, .reroute_share = 0.1 }
};
static struct findings findings = { &study, .contagion = { NAN, 1, 0, INFINITY } };
static const char *paths[OUTPUTS], *end_time = "48:00", *scenario_path, *zones_path, *contagious;
static int64_t threads;
static int balance_rule = BALANCE_WHEN_IT_PAYS;

static const struct opt options[] = {
	OPT_REAL(0, "flow-factor", "F", &study.plan.rules.flow_factor, ABOVE_ZERO, 1e6,
		 "Scale flow capacities: 0.1 for a 10% sample."),
	OPT_REAL(0, "storage-factor", "F", &study.plan.rules.storage_factor, ABOVE_ZERO, 1e6,
		 "Scale the room on links."),
	OPT_INTEGER(0, "stuck-time", "SECONDS", &study.plan.rules.stuck_s, 0, 1000000,
		    "Force a car into a full link after this long."),
	OPT_TEXT(0, "end-time", "HH:MM", &end_time, "End each day then at the latest."),
	OPT_SEED(&study.plan.rules.seed),
	OPT_INTEGER(0, "days", "N", &study.plan.days, 1, 100000, "Repeat the day, with rerouting in between."),
	OPT_REAL(0, "reroute", "SHARE", &study.plan.reroute_share, 0, 1,
		 "The share of agents who look for faster routes after a day."),
	OPT_TEXT(0, "scenario", "FILE", &scenario_path, "A table of closures, changes of capacity and mass events."),
	OPT_REAL(0, "spread", "CHANCE", &findings.contagion.chance, 0, 1,
		 "Count contacts, and let each pass on news or an infection with this chance."),
	OPT_INTEGER(0, "carriers", "N", &findings.contagion.carriers, 0, INT32_MAX,
		    "How many agents have it at first."),
	OPT_TEXT(0, "contagious", "FROM,UNTIL", &contagious,
		 "The hours after being reached in which one passes it on (default: ever after)."),
	OPT_TEXT(0, "zones", "FILE", &zones_path,
		 "A table of points that make the districts (default: cells of the quadtree)."),
	OPT_INTEGER(0, "bin", "SECONDS", &study.plan.bin_s, 60, DAY_S,
		    "The bins of time for links, districts, maps, loads and rerouting."),
	OPT_OUTPUT(&paths[SUMMARY]),
	OPT_TEXT(0, "trips", "FILE", &paths[TRIPS], "Write a row for each leg."),
	OPT_TEXT(0, "links", "FILE", &paths[LINKS], "Write each link's volume and travel time, by bin."),
	OPT_TEXT(0, "events", "FILE", &paths[EVENTS], "Write MATSim's events."),
	OPT_TEXT(0, "districts", "FILE", &paths[DISTRICTS], "Write each zone's occupancy and flows, by bin."),
	OPT_TEXT(0, "positions", "FILE", &paths[POSITIONS],
		 "Write when and where agents reach activities, for geoevents."),
	OPT_TEXT(0, "contacts", "FILE", &paths[CONTACTS], "Write the contacts that passed something on."),
	OPT_TEXT(0, "map", "FILE", &paths[MAP], "Write frames of congestion, for fieldplot."),
	OPT_TEXT(0, "save-plans", "FILE", &paths[PLANS],
		 "Write the last day's plans; as XML if the name ends in .xml or .xml.gz."),
	OPT_TEXT(0, "loads", "FILE", &paths[LOADS], "Write each block's load by bin, for schedplan replay."),
	OPT_TEXT(0, "graph", "FILE", &paths[GRAPH], "Write the graph of those blocks, in METIS's format."),
	OPT_CHOICE(0, "rebalance", BALANCE_RULES, &balance_rule,
		   "When blocks move between threads and ranks; auto is when it pays."),
	OPT_THREADS(&threads),
	OPT_CHECKPOINT(&study.checkpoint_path),
	{ 0 }
};
static const struct cli cli = { "simulate a city's traffic, day by day", "network [plans]\nconfig.xml [plans]", options,
				.min_operands = 1, .max_operands = 2 };

struct outputs {
	struct output *tables[TABLES];
	struct frames *map;
	struct plans_writer plans;
};

static void settle_options(void)
{
	double hours[2] = { 0, INFINITY };
	int32_t end_s;
	int to_stdout = 0;

	if (!daytime_parse(end_time, &end_s) || end_s < 0 || end_s > LATEST_S)
		cli_usage("--end-time takes hh:mm[:ss] or seconds, up to %d hours", LATEST_S / HOUR_S);
	study.plan.rules.end_s = end_s;
	if (contagious &&
	    (parse_reals(contagious, ',', hours, 2) != 2 || hours[0] < 0 || hours[0] >= hours[1] || hours[0] > 1e7))
		cli_usage("--contagious takes two rising numbers of hours, as in 24,120");
	findings.contagion.from_h = hours[0];
	findings.contagion.until_h = hours[1];
	if (isnan(findings.contagion.chance) && (paths[CONTACTS] || contagious || cli_given("carriers")))
		cli_usage("--contacts, --carriers and --contagious need --spread");
	for (int i = 0; i < OUTPUTS; i++)
		to_stdout += paths[i] && output_is_stdout(paths[i]);
	if (to_stdout > 1)
		cli_usage("only one output can go to stdout");
	if (!to_stdout && !paths[SUMMARY])
		paths[SUMMARY] = "-";
	study.balance_rule = balance_rule;
	study.plan.keeps_times = study.plan.days > 1 || paths[LINKS] || paths[MAP] || paths[LOADS] || paths[GRAPH];
	study.plan.keeps_moves = paths[EVENTS] != NULL;
	study.plan.keeps_diaries = paths[POSITIONS] || !isnan(findings.contagion.chance);
}

/* The command line wins over the file. */
static void adopt_config(const struct matsim_config *config)
{
	struct traffic_rules *rules = &study.plan.rules;

	if (!isnan(config->flow_factor) && !cli_given("flow-factor"))
		rules->flow_factor = config->flow_factor;
	if (!isnan(config->storage_factor) && !cli_given("storage-factor"))
		rules->storage_factor = config->storage_factor;
	if (!isnan(config->stuck_s) && !cli_given("stuck-time"))
		rules->stuck_s = (int64_t)config->stuck_s;
	if (config->end_s != NO_TIME && !cli_given("end-time"))
		rules->end_s = config->end_s < LATEST_S ? config->end_s : LATEST_S;
	if (config->ignored.size)
		cli_note("ignored in the MATSim config: %s", config->ignored.data);
}

static int read_city(char **operands, struct network *net, struct population *people, struct error *e)
{
	struct matsim_config config = { 0 };
	struct markup m;
	int status = markup_start(&m, input_open(operands[0], e), e);

	if (!status && !markup_is(&m, "config")) {
		status = network_read(net, &m, e);
	} else if (!status && !(status = matsim_config_read(&config, &m, e))) {
		adopt_config(&config);
		status = network_load(net, config.network_path, e);
	}
	markup_close(&m);
	if (!status)
		status = plans_load(people, net, operands[1] ? operands[1] : config.plans_path, e);
	free(config.network_path);
	free(config.plans_path);
	buffer_free(&config.ignored);
	return status;
}

static int open_outputs(struct outputs *o, struct error *e)
{
	int status = 0;

	for (int i = 0; rank_self() == 0 && !status && i < TABLES; i++)
		if (paths[i] && !(o->tables[i] = output_open(paths[i], OUTPUT_TEXT, e)))
			status = -1;
	if (rank_self() == 0 && !status && paths[PLANS])
		status = plans_open(&o->plans, paths[PLANS], false, e);
	if (ranks_agree(status, e))
		return -1;
	return !paths[MAP] || (o->map = frames_open(paths[MAP], FRAMES_WHOLE, NULL, e)) ? 0 : -1;
}

static int write_tables(struct outputs *o, struct error *e)
{
	if (!isnan(findings.contagion.chance))
		findings.contacts = NEW(struct day_contacts, study.days.count);
	if (paths[PLANS] && plans_save(&o->plans, study.people, study.scenario->crowds.items[0].end_person, e))
		return -1;
	for (int i = 0; i < TABLES; i++) {
		if (o->tables[i] || (i == CONTACTS && findings.contacts) || i == SUMMARY)
			reporters[i](&findings, o->tables[i] ? o->tables[i]->file : i == SUMMARY ? stderr : NULL);
		if (o->tables[i] && output_commit(o->tables[i], e))
			return -1;
	}
	return 0;
}

static void tell_what_was_not_simulated(void)
{
	const struct trip_totals *totals = &study.days.items[study.days.count - 1].totals;
	char end[NUMBER_TEXT_SIZE];

	if (totals->teleported)
		cli_note("teleported %lld legs: %lld by other modes, and %lld by car that have no route",
			 (long long)totals->teleported, (long long)(totals->teleported - totals->unrouted),
			 (long long)totals->unrouted);
	if (totals->travelling)
		cli_note("%lld agents were still travelling at %s", (long long)totals->travelling,
			 daytime_format(end, (int32_t)study.plan.rules.end_s));
}

/* Routing gains from every thread; the simulation, only from so many. */
static int simulating_threads(void)
{
	int64_t count = threads_choose(threads, 1e-6 * (double)study.people->stages.count);
	int64_t useful = (int64_t)study.people->stages.count / STAGES_PER_THREAD / rank_count();

	if (!threads && count > useful)
		count = useful > 1 ? useful : 1;
	ranks_reduce_integers(&count, 1, RANKS_MIN);
	return (int)count;
}

int main(int argc, char **argv)
{
	struct network net;
	struct population people;
	struct scenario scenario = { 0 };
	struct zones zones;
	struct outputs outputs = { 0 };
	struct error e;

	ranks_start(&argc, &argv);
	char **operands = cli_parse(&cli, argc, argv);

	settle_options();
	stats_phase("read");
	if (read_city(operands, &net, &people, &e) ||
	    scenario_load(&scenario, &people, scenario_path, study.plan.rules.seed, &e) ||
	    (zones_path && zones_load(&zones, &net, zones_path, &e)) || open_outputs(&outputs, &e))
		cli_die(&e);
	findings.zones = zones_path ? &zones : NULL;
	study.people = &people;
	study.scenario = &scenario;
	study.threads = simulating_threads();
	int status = study_run(&study, &e);

	if (status == STUDY_STOPPED)
		cli_fail("stopped and saved; the same command carries on from %s", study.checkpoint_path);
	stats_phase("write");
	if (status || (outputs.map && report_map(&study, outputs.map, &e)) ||
	    (rank_self() == 0 && write_tables(&outputs, &e)))
		cli_die(&e);
	tell_what_was_not_simulated();
	study_free(&study);
	scenario_free(&scenario);
	population_free(&people);
	network_free(&net);
	return cli_finish();
}
