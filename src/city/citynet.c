#include "base/cli.h"
#include "base/progress.h"
#include "formats/daytime.h"
#include "formats/network_xml.h"
#include "import/import.h"
#include "io/output.h"
#include <sys/stat.h>

static void describe(const struct network *net, const struct network *whole)
{
	double length_m = 0;

	for (size_t i = 0; i < net->links.count; i++)
		length_m += net->links.items[i].length_m;
	cli_note("%zu nodes, %zu links, %.1f km%s%s; left out %zu links that are not connected both ways",
		 net->nodes.count, net->links.count, length_m / 1000, net->crs ? " in " : "", net->crs ? net->crs : "",
		 whole->links.count - net->links.count);
}

int main(int argc, char **argv)
{
	const char *output_path = NULL;
	const struct opt options[] = { OPT_OUTPUT(&output_path), { 0 } };
	const struct cli cli = { "make a MATSim network from OpenStreetMap or GMNS",
				 "[map.osm.pbf | map.osm]\ngmns-folder", options, .max_operands = 1 };
	const char *path = cli_parse(&cli, argc, argv)[0];
	struct network whole = { .capacity_period_s = HOUR_S };
	struct stat status;
	struct error e;
	bool is_folder = path && !stat(path, &status) && S_ISDIR(status.st_mode);
	struct output *output = output_open(output_path, OUTPUT_TEXT, &e);

	if (path && (text_ends(path, ".csv") || text_ends(path, ".csv.gz")))
		cli_usage("for GMNS, name the folder that holds node.csv and link.csv");
	stats_phase("read");
	if (!output || (is_folder ? import_gmns : import_osm)(&whole, path, &e))
		cli_die(&e);
	stats_phase("connect");
	network_finish(&whole);
	struct network net = network_of_core(&whole);

	if (!net.links.count)
		cli_fail("%s has no roads on which a car can drive there and back", path ? path : "stdin");
	stats_phase("write");
	network_write(&net, output->file);
	if (output_commit(output, &e))
		cli_die(&e);
	describe(&net, &whole);
	network_free(&net);
	network_free(&whole);
	return cli_finish();
}
