#include "base/cli.h"
#include "base/progress.h"
#include "formats/network_xml.h"
#include "formats/plans.h"
#include "par/threads.h"
#include "routing/router.h"

static const char *output_path, *times_path;
static bool as_xml, route_all;
static int64_t threads;

static const struct opt options[] = {
	OPT_TEXT(0, "times", "FILE", &times_path, "Route on these link times, as citysim --links writes them."),
	OPT_FLAG(0, "all", &route_all, "Also replace a route that a leg has, where another is faster."),
	OPT_OUTPUT(&output_path),
	OPT_XML(&as_xml),
	OPT_THREADS(&threads),
	{ 0 }
};
static const struct cli cli = { "find the fastest routes for the car legs of plans", "network [plans]", options,
				.min_operands = 1, .max_operands = 2 };

int main(int argc, char **argv)
{
	char **operands = cli_parse(&cli, argc, argv);
	struct network net;
	struct population people;
	struct link_times times = { .net = &net, .bin_s = NEVER };
	struct plans_writer writer;
	struct router router = { 0 };
	struct routing_result result;
	struct error e;

	stats_phase("read");
	if (network_load(&net, operands[0], &e) || (times_path && link_times_load(&times, &net, times_path, &e)) ||
	    plans_open(&writer, output_path, as_xml, &e) || plans_load(&people, &net, operands[1], &e))
		cli_die(&e);
	request_list requests = requests_of(&people, &times, route_all ? LEGS_BY_CAR : LEGS_UNROUTED);

	threads_choose(threads, 5e-6 * (double)requests.count);
	if (router_serve(&router, &people, &times, &requests, &result, &e))
		cli_die(&e);
	if (result.impossible)
		cli_note("%lld car legs have no route through the network, and stay without one",
			 (long long)result.impossible);
	stats_phase("write");
	if (plans_save(&writer, &people, people.persons.count, &e))
		cli_die(&e);
	router_free(&router);
	population_free(&people);
	network_free(&net);
	return cli_finish();
}
