/* Zones and blocks over time: who is in them, who comes and goes, and how much work they make. */
#include "formats/bulk_rows.h"
#include "report/reports.h"
#include <math.h>
#include <stdlib.h>

/* Enough blocks for a thousand workers to trade. */
enum { DEFAULT_ZONES = 64, RECORDED_BLOCKS = 16000 };

struct census {
	int64_t present; /* at an activity, at the bin's end */
	int64_t inflow, outflow;
};

/* By bin, then zone. */
static struct census *take_census(const struct study *s, const uint32_t *zone_of_link, size_t zones, int32_t *bins)
{
	const int32_t *diary = last_diary(s);
	const struct stage *stages = s->people->stages.items;
	int32_t bin_s = (int32_t)s->plan.bin_s;
	struct census *census = NEW(struct census, (s->plan.rules.end_s / bin_s + 1) * zones);

	*bins = 1;
	for (size_t i = 0; i < s->people->stages.count; i++) {
		int32_t leaves_s = departure_s(s, diary, i), last_s = leaves_s == NEVER ? diary[i] : leaves_s;
		uint32_t zone = zone_of_link[stages[i].link];

		if (diary[i] == NEVER)
			continue;
		struct census *coming = &census[diary[i] / bin_s * zones + zone],
			      *going = &census[last_s / bin_s * zones + zone];

		coming->present++;
		coming->inflow += i > 0 && stages[i - 1].mode != MODE_NONE && zone_of_link[stages[i - 1].link] != zone;
		going->present -= leaves_s != NEVER;
		going->outflow += leaves_s != NEVER && zone_of_link[stages[i + 1].link] != zone;
		*bins = last_s / bin_s < *bins ? *bins : last_s / bin_s + 1;
	}
	for (size_t i = zones; i < (s->plan.rules.end_s / bin_s + 1) * zones; i++)
		census[i].present += census[i - zones].present;
	return census;
}

/* Zones with about equal numbers of activities. */
static struct zones cut_zones(const struct population *people)
{
	double *activities = NEW(double, people->net->links.count);

	for (size_t i = 0; i < people->stages.count; i++)
		activities[people->stages.items[i].link]++;
	struct tiling tiling = tiling_cut(people->net, activities, DEFAULT_ZONES);
	struct zones zones = zones_of_tiling(&tiling, people->net);

	tiling_free(&tiling);
	free(activities);
	return zones;
}

void report_districts(const struct findings *f, FILE *out)
{
	struct zones own = f->zones ? (struct zones){ 0 } : cut_zones(f->study->people);
	const struct zones *zones = f->zones ? f->zones : &own;
	size_t count = zones->centres.count;
	int32_t bins;
	struct census *census = take_census(f->study, zones->zone_of_link, count, &bins);

	fputs("zone\tx\ty\tstart_s\tend_s\tpresent\tinflow\toutflow\n", out);
	for (int32_t bin = 0; bin < bins; bin++)
		for (size_t zone = 0; zone < count; zone++) {
			row_text(out, map_key(&zones->names, zone), '\t');
			row_fixed(out, zones->centres.items[zone].x_m, 0, '\t');
			row_fixed(out, zones->centres.items[zone].y_m, 0, '\t');
			row_integer(out, bin * f->study->plan.bin_s, '\t');
			row_integer(out, (bin + 1) * f->study->plan.bin_s, '\t');
			row_integer(out, census[bin * count + zone].present, '\t');
			row_integer(out, census[bin * count + zone].inflow, '\t');
			row_integer(out, census[bin * count + zone].outflow, '\n');
		}
	free(census);
	zones_free(&own);
}

/* Blocks cut by the day's own traffic, so that they do not depend on the workers of this run. */
static struct tiling cut_blocks(const struct link_times *times, double **cars_per_bin)
{
	double *volume = *cars_per_bin = NEW(double, times->net->links.count);
	int32_t first_bin, end_bin;

	link_times_span(times, &first_bin, &end_bin);
	for (int32_t bin = first_bin; bin < end_bin; bin++)
		for (uint32_t link = 0; link < times->net->links.count; link++)
			volume[link] += (double)tally_cars(*link_tally(times, bin, link)) / (end_bin - first_bin);
	return tiling_cut(times->net, volume, RECORDED_BLOCKS);
}

void report_loads(const struct findings *f, FILE *out)
{
	const struct link_times *times = &f->study->times;
	double *volume;
	struct tiling tiling = cut_blocks(times, &volume);
	int32_t bin, end_bin;
	struct census *census = take_census(f->study, tiling.block_of_link, tiling.count, &end_bin);
	int64_t *entries = NEW(int64_t, tiling.count);

	fputs("t\tblock\tload\tsize\n", out);
	for (link_times_span(times, &bin, &end_bin); bin < end_bin; bin++) {
		for (uint32_t link = 0; link < times->net->links.count; link++)
			entries[tiling.block_of_link[link]] += tally_cars(*link_tally(times, bin, link));
		for (uint32_t block = 0; block < tiling.count; block++) {
			row_integer(out, bin, '\t');
			row_integer(out, block + 1, '\t');
			row_integer(out, entries[block], '\t');
			row_integer(out, 1 + census[(size_t)bin * tiling.count + block].present, '\n');
			entries[block] = 0;
		}
	}
	free(entries);
	free(census);
	free(volume);
	tiling_free(&tiling);
}

void report_graph(const struct findings *f, FILE *out)
{
	double *volume;
	struct tiling tiling = cut_blocks(&f->study->times, &volume);
	struct blocks graph = tiling_graph(&tiling, f->study->people->net, volume);

	fprintf(out, "%d %d 011\n", graph.count, graph.first_edge[graph.count] / 2);
	for (int32_t block = 0; block < graph.count; block++) {
		fprintf(out, "%.0f", fmax(graph.work[block], 1));
		for (int32_t edge = graph.first_edge[block]; edge < graph.first_edge[block + 1]; edge++)
			fprintf(out, " %d %.0f", graph.neighbour[edge] + 1, fmax(graph.traffic[edge], 1));
		fputc('\n', out);
	}
	blocks_free(&graph);
	free(volume);
	tiling_free(&tiling);
}
