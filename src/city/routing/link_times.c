#include "routing/link_times.h"
#include "formats/bulk_rows.h"
#include <math.h>

/* A route that starts now may well meet a closure that starts within this time. */
enum { FORESIGHT_S = HOUR_S, USUAL_BIN_S = 900, TABLE_END_S = 48 * HOUR_S };

int link_times_create(struct link_times *times, const struct network *net, int32_t bin_s, int32_t end_s,
		      struct error *e)
{
	*times = (struct link_times){ .net = net, .bin_s = bin_s, .bins = end_s / bin_s + 1 };
	if (memory_check((double)times->bins * (double)net->links.count * sizeof *times->tally, "the link times", e))
		return -1;
	times->tally = NEW(int64_t, times->bins * net->links.count);
	return 0;
}

void link_times_span(const struct link_times *times, int32_t *first_bin, int32_t *end_bin)
{
	size_t links = times->net->links.count, first = 0, end = times->bins * links;

	while (end > 0 && !times->tally[end - 1])
		end--;
	while (first < end && !times->tally[first])
		first++;
	*first_bin = (int32_t)(first / links);
	*end_bin = (int32_t)((end + links - 1) / links);
}

static int32_t usual_s(const struct link_times *times, int32_t bin, uint32_t link)
{
	int64_t tally = bin < times->bins ? *link_tally(times, bin, link) : 0;

	return tally ? (int32_t)(tally_mean_s(tally) + 0.5) : link_free_s(&times->net->links.items[link]) + 1;
}

void link_times_costs(const struct link_times *times, int32_t bin, uint32_t *cost_s)
{
	int32_t start_s = bin * times->bin_s;

	for (uint32_t link = 0; link < times->net->links.count; link++)
		cost_s[link] = usual_s(times, bin, link);
	for (size_t i = 0; times->restrictions && i < times->restrictions->count; i++) {
		const struct restriction *r = &times->restrictions->items[i];

		if (r->factor == 0 && r->start_s < start_s + times->bin_s + FORESIGHT_S && r->end_s > start_s)
			cost_s[r->link] = LATEST_S;
	}
}

/* How long a car that comes to a link's end then must wait for it to open. */
static int32_t closed_for_s(const restriction_list *list, uint32_t link, int32_t time_s)
{
	size_t low = 0, high = list->count;
	int32_t opens_s = time_s;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (list->items[middle].link < link)
			low = middle + 1;
		else
			high = middle;
	}
	for (const struct restriction *r = list->items + low; low < list->count && r->link == link; low++, r++)
		if (r->factor == 0 && r->start_s <= opens_s && opens_s < r->end_s)
			opens_s = r->end_s;
	return opens_s - time_s;
}

int32_t link_times_follow(const struct link_times *times, struct route_walk walk, int32_t start_s, int32_t *closed_s)
{
	bool restricted = times->restrictions && times->restrictions->count;
	int32_t time_s = start_s;

	*closed_s = 0;
	while (time_s - start_s < 4 * LATEST_S && route_step(&walk, times->net)) {
		time_s += usual_s(times, time_s / times->bin_s, walk.link);
		if (restricted && walk.turns != ROUTE_ENDS) {
			int32_t wait_s = closed_for_s(times->restrictions, walk.link, time_s);

			*closed_s += wait_s;
			time_s += wait_s;
		}
	}
	return time_s - start_s;
}

void link_times_write(const struct link_times *times, FILE *out)
{
	const struct network *net = times->net;
	int32_t bin, end_bin;

	fputs("link\tstart_s\tend_s\tcars\ttravel_s\n", out);
	for (link_times_span(times, &bin, &end_bin); bin < end_bin; bin++)
		for (size_t position = 0; position < net->links.count; position++) {
			uint32_t link = net->link_at[position];
			int64_t tally = *link_tally(times, bin, link);

			if (!tally)
				continue;
			row_text(out, net->link_names[link], '\t');
			row_integer(out, bin * times->bin_s, '\t');
			row_integer(out, (bin + 1) * times->bin_s, '\t');
			row_integer(out, tally_cars(tally), '\t');
			row_fixed(out, tally_mean_s(tally), 1, '\n');
		}
}

enum { LINK, TRAVEL, START, END };

/* The first row sets the length of the bins. */
static int read_row(struct link_times *times, struct table *table, struct error *e)
{
	uint32_t link = network_find_link(times->net, table_text(table, LINK));
	int32_t start_s = 0, end_s = NO_TIME;
	double travel_s;

	if (link == NO_LINK)
		return table_fail(table, e, "the network has no link %.60s", table_text(table, LINK));
	if (table_real(table, TRAVEL, &travel_s, e) || daytime_cell(table, START, &start_s, e) ||
	    daytime_cell(table, END, &end_s, e))
		return -1;
	if (end_s == NO_TIME)
		end_s = *table_text(table, START) ? start_s + USUAL_BIN_S : LATEST_S;
	if (travel_s < 0 || travel_s > LATEST_S || end_s <= start_s)
		return table_fail(table, e, "travel_s must be from 0 to %d, and the end after the start", LATEST_S);
	if (!times->tally &&
	    link_times_create(times, times->net, (int32_t)fmin(fmax(end_s - start_s, 60), USUAL_BIN_S), TABLE_END_S, e))
		return -1;
	for (int32_t bin = start_s / times->bin_s; bin < times->bins && bin * times->bin_s < end_s; bin++)
		link_times_add(times, link, bin * times->bin_s, (int32_t)fmax(travel_s + 0.5, 1));
	return 0;
}

int link_times_load(struct link_times *times, const struct network *net, const char *path, struct error *e)
{
	static const struct column columns[] = { { "link|link_id", NULL, false },
						 { "travel|travel_time", "s", false },
						 { "start|time", "s", true },
						 { "end", "s", true },
						 { 0 } };
	struct table *table = table_open(path, columns, e);
	int more;

	if (!table)
		return -1;
	*times = (struct link_times){ .net = net, .bin_s = NEVER };
	while ((more = table_next(table, e)) > 0 && !(more = read_row(times, table, e)))
		;
	table_close(table);
	return more;
}
