#include "base/cli.h"
#include "base/progress.h"
#include "detect/burst_report.h"
#include "io/output.h"
#include <stdlib.h>

enum { TABLE, GEOJSON, SVG, REPORTS };

static void (*const writers[REPORTS])(FILE *, const struct geogrid *, const burst_list *) = { bursts_write_table,
											      bursts_write_geojson,
											      bursts_write_svg };

int main(int argc, char **argv)
{
	const char *paths[REPORTS] = { 0 };
	int64_t top = 20, longest_hours = 24;
	int date_order = -1;
	const struct opt options[] = {
		OPT_INTEGER(0, "top", "N", &top, 1, 1000000, "Print the N best events."),
		OPT_INTEGER(0, "longest", "HOURS", &longest_hours, 1, 168, "The longest that an event may last."),
		OPT_CHOICE(0, "dates", "dmy|mdy", &date_order,
			   "How to read 03/04/2014, where no date in the table shows it."),
		OPT_OUTPUT(&paths[TABLE]),
		OPT_TEXT(0, "geojson", "FILE", &paths[GEOJSON], "Also write the events as GeoJSON."),
		OPT_TEXT(0, "svg", "FILE", &paths[SVG], "Also draw them on a map."),
		{ 0 },
	};
	const struct cli cli = { "find the events in a table of times and places", "[table]", options,
				 .max_operands = 1 };
	const char *path = cli_parse(&cli, argc, argv)[0];
	struct output *outputs[REPORTS] = { 0 };
	bool stdout_taken = false;
	struct posts posts;
	struct geogrid grid;
	struct error e;

	for (int i = REPORTS; i--;) {
		if (!paths[i] && (i != TABLE || stdout_taken))
			continue;
		if (stdout_taken && output_is_stdout(paths[i]))
			cli_usage("only one output can go to stdout");
		stdout_taken |= output_is_stdout(paths[i]);
		if (!(outputs[i] = output_open(paths[i], OUTPUT_TEXT, &e)))
			cli_die(&e);
	}
	stats_phase("read");
	if (posts_read(&posts, path, date_order, &e))
		cli_die(&e);
	stats_work((double)posts.count, "posts");
	if (paths[GEOJSON] && !posts.on_globe)
		cli_fail("GeoJSON needs the columns lat and lon");
	if (posts.placeless_rows)
		cli_note("left out %zu rows that have no place", posts.placeless_rows);
	stats_phase("geogrid");
	if (geogrid_build(&grid, &posts, &e))
		cli_die(&e);
	stats_phase("scan");
	burst_list bursts = bursts_ranked(&grid, (int)longest_hours, top);

	for (int i = 0; i < REPORTS; i++) {
		if (outputs[i] || i == TABLE)
			writers[i](outputs[i] ? outputs[i]->file : stderr, &grid, &bursts);
		if (outputs[i] && output_commit(outputs[i], &e))
			cli_die(&e);
	}
	free(bursts.items);
	geogrid_free(&grid);
	posts_free(&posts);
	return cli_finish();
}
