#include "formats/roster.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "formats/totals.h"
#include "io/input.h"
#include "io/table.h"

#define MAX_CHANNEL_WORKERS 16384

enum { SPEED, CAPACITY, COUNT, NAME };
enum { FROM, TO, THROUGHPUT };

struct rows {
	ARRAY(double) speed;
	ARRAY(uint64_t) capacity;
	ARRAY(uint32_t) name;
	bool limited;
};

/* The range keeps every product of a rate and an amount finite. */
static int read_rate(struct table *table, int column, double *rate, struct error *e)
{
	if (table_real(table, column, rate, e) < 0)
		return -1;
	if (!(*rate >= 1e-100 && *rate <= 1e100))
		return table_fail(table, e, "column %s: must be above 0 (from 1e-100 to 1e100)",
				  table_heading(table, column));
	return 0;
}

static int read_worker(struct table *table, struct roster *roster, struct rows *rows, struct error *e)
{
	const char *name = table_text(table, NAME);
	bool limited = *table_text(table, CAPACITY);
	int64_t capacity = 0, count = 1;
	double speed;

	if (refuse_total_row(table, e) < 0 || read_rate(table, SPEED, &speed, e) < 0 ||
	    table_integer(table, CAPACITY, &capacity, e) < 0 || table_integer(table, COUNT, &count, e) < 0)
		return -1;
	if (capacity < 0)
		return table_fail(table, e, "column capacity: must be 0 or more, or empty for no limit");
	if (count < 0)
		return table_fail(table, e, "column count: must be 0 or more");
	if (count > MAX_WORKERS - (int64_t)rows->speed.count)
		return table_fail(table, e, "the limit is %d workers", MAX_WORKERS);

	uint32_t name_number = (uint32_t)map_add(&roster->names, name, strlen(name));

	rows->limited |= limited;
	for (; count > 0; count--) {
		PUSH(&rows->speed, speed);
		PUSH(&rows->capacity, limited ? (uint64_t)capacity : CAPACITY_UNLIMITED);
		PUSH(&rows->name, name_number);
	}
	return 0;
}

/* Other columns are ignored, but a misspelt optional one would silently change the plan. */
static int refuse_misspelt_columns(const struct table *table, struct error *e)
{
	for (int column = NAME + 1; column < table_width(table); column++) {
		struct suggestion meant = { .typed = table_heading(table, column) };

		if (!table_has(table, CAPACITY))
			suggestion_offer(&meant, "capacity");
		if (!table_has(table, COUNT))
			suggestion_offer(&meant, "count");
		if (meant.best && meant.distance <= strlen(meant.best) / 3)
			return table_fail(table, e, "column %s: did you mean %s?", meant.typed, meant.best);
	}
	return 0;
}

static int read_workers(struct table *table, struct roster *roster, struct rows *rows, struct error *e)
{
	int more;

	if (refuse_misspelt_columns(table, e) < 0)
		return -1;
	while ((more = table_next(table, e)) > 0)
		if (read_worker(table, roster, rows, e) < 0)
			return -1;
	return more == 0 && rows->speed.count == 0 ? table_fail(table, e, "no workers are listed") : more;
}

int roster_read(struct roster *roster, const char *path, struct error *e)
{
	static const struct column columns[] = {
		{ "speed", NULL, false },
		{ "capacity", NULL, true },
		{ "count", NULL, true },
		{ "name", NULL, true },
		{ 0 },
	};
	struct table *table = table_open(path, columns, e);
	struct rows rows = { 0 };

	if (!table)
		return -1;
	*roster = (struct roster){ 0 };

	int status = read_workers(table, roster, &rows, e);

	table_close(table);
	roster->workers =
		(struct workers){ rows.speed.count, rows.speed.items, rows.limited ? rows.capacity.items : NULL };
	roster->name = rows.name.items;
	return status;
}

const char *roster_name(const struct roster *roster, size_t rank)
{
	return roster->name ? map_key(&roster->names, roster->name[rank]) : "";
}

typedef ARRAY(size_t) rank_list;

/* One end of a channel is a name, else a rank, or * for all. */
static int read_end(struct table *table, int column, const struct roster *roster, rank_list *ranks, struct error *e)
{
	const char *text = table_text(table, column);
	ptrdiff_t name = *text && roster->name ? map_find(&roster->names, text, strlen(text)) : -1;
	int64_t number;

	ranks->count = 0;
	if (name >= 0 || strcmp(text, "*") == 0) {
		for (size_t rank = 0; rank < roster->workers.count; rank++)
			if (name < 0 || roster->name[rank] == name)
				PUSH(ranks, rank);
		return 0;
	}
	if (!parse_integer(text, &number) || number < 0 || (size_t)number >= roster->workers.count)
		return table_fail(table, e, "column %s: \"%s\" is no worker's name or rank",
				  table_heading(table, column), text);
	PUSH(ranks, (size_t)number);
	return 0;
}

static int read_channels(struct table *table, const struct roster *roster, double *channel, struct error *e)
{
	size_t count = roster->workers.count;
	rank_list from = { 0 }, to = { 0 };
	double throughput;
	int more;

	while ((more = table_next(table, e)) > 0) {
		if (read_end(table, FROM, roster, &from, e) < 0 || read_end(table, TO, roster, &to, e) < 0 ||
		    read_rate(table, THROUGHPUT, &throughput, e) < 0) {
			more = -1;
			break;
		}
		for (size_t i = 0; i < from.count; i++) {
			for (size_t j = 0; j < to.count; j++) {
				channel[from.items[i] * count + to.items[j]] = throughput;
				channel[to.items[j] * count + from.items[i]] = throughput;
			}
		}
	}
	free(from.items);
	free(to.items);
	return more;
}

/* Checks that every pair has a channel, and takes their harmonic mean as the typical throughput. */
static int average_channels(struct cluster *cluster, struct error *e)
{
	size_t count = cluster->workers.count;
	double delay = 0;

	for (size_t from = 0; from < count; from++) {
		for (size_t to = from + 1; to < count; to++) {
			if (cluster->channel[from * count + to] == 0)
				return error_set(
					e, "no channel joins ranks %zu and %zu; a first row of * and * gives a default",
					from, to);
			delay += 1 / cluster->channel[from * count + to];
		}
	}
	cluster->throughput = count > 1 ? (double)count * (double)(count - 1) / 2 / delay : 1;
	return 0;
}

int roster_connect(const struct roster *roster, const char *throughput, struct cluster *cluster, struct error *e)
{
	static const struct column columns[] = {
		{ "from", NULL, false },
		{ "to", NULL, false },
		{ "throughput", NULL, false },
		{ 0 },
	};
	size_t count = roster->workers.count;

	*cluster = (struct cluster){ .workers = roster->workers };
	if (parse_real(throughput, &cluster->throughput)) {
		if (!(cluster->throughput >= 1e-100 && cluster->throughput <= 1e100))
			return error_set(e, "--throughput must be above 0 (from 1e-100 to 1e100)");
		return 0;
	}
	if (count > MAX_CHANNEL_WORKERS)
		return error_set(e, "%zu workers: with a table of channels the limit is %d", count,
				 MAX_CHANNEL_WORKERS);

	struct table *table = table_open(throughput, columns, e);

	if (!table)
		return -1;

	double *channel = NEW(double, count *count);
	int status = read_channels(table, roster, channel, e);

	cluster->channel = channel;
	if (status == 0 && average_channels(cluster, e) < 0)
		status = error_prefix(e, "%s", input_name(table_input(table)));
	table_close(table);
	return status;
}
