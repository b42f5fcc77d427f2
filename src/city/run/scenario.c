#include "run/scenario.h"
#include "math/random.h"
#include "space/nearest.h"
#include <math.h>
#include <stdlib.h>
#include <strings.h>

enum { KIND, LINK, X, Y, START, END, FACTOR, PEOPLE, DAY, NAME, COLUMNS };
enum { MOST_VISITORS = 100000000 };

static const struct column columns[] = { { "kind|type", NULL, false },
					 { "link|link_id", NULL, true },
					 { "x", "m", true },
					 { "y", "m", true },
					 { "start", "s", true },
					 { "end", "s", true },
					 { "factor", NULL, true },
					 { "people", NULL, true },
					 { "day", NULL, true },
					 { "name|note|comment", NULL, true },
					 { 0 } };

struct reader {
	struct scenario *scenario;
	struct population *people;
	struct table *table;
	struct link_finder finder;
	uint64_t seed;
};

struct row {
	int64_t day;
	uint32_t link;
	struct point place;
	int32_t start_s, end_s;
};

static int read_place(struct reader *r, struct row *row, struct error *e)
{
	const char *id = table_text(r->table, LINK);

	if (*id) {
		if ((row->link = network_find_link(r->people->net, id)) == NO_LINK)
			return table_fail(r->table, e, "the network has no link %.60s", id);
		row->place = network_along(r->people->net, row->link, 1);
		return 0;
	}
	row->place = (struct point){ NAN, NAN };
	if (table_real(r->table, X, &row->place.x_m, e) || table_real(r->table, Y, &row->place.y_m, e))
		return -1;
	if (isnan(row->place.x_m) || isnan(row->place.y_m))
		return table_fail(r->table, e, "give a link, or x and y");
	row->link = link_finder_nearest(&r->finder, row->place);
	return 0;
}

/* A visitor lives where someone of the population does, and aims to be there some time before the start. */
static void add_visitor(struct reader *r, const struct row *row, uint16_t activity, size_t number)
{
	const double guessed_speed_m_s = 8, most_early_s = HOUR_S, most_lingering_s = 900;
	struct population *people = r->people;
	struct random random = random_stream(r->seed, people->persons.count);
	size_t neighbour = random_below(&random, r->scenario->crowds.items[0].end_person);
	struct stage lodging = people->stages.items[people->persons.items[neighbour].first_stage];
	struct point place = stage_place(people->net, &lodging);
	struct stage home = stage_at(people->net, lodging.link, place),
		     visit = stage_at(people->net, row->link, row->place);
	double journey_s = hypot(place.x_m - row->place.x_m, place.y_m - row->place.y_m) / guessed_speed_m_s;
	char id[2 * NUMBER_TEXT_SIZE];

	home.activity = lodging.activity;
	struct stage leaving = home;

	leaving.end_s = (int32_t)fmax(row->start_s - journey_s - most_early_s * random_uniform(&random), 0);
	visit.end_s = row->end_s + (int32_t)(most_lingering_s * random_uniform(&random));
	visit.activity = activity;
	leaving.mode = visit.mode = MODE_CAR;
	PUSH(&people->stages, leaving);
	PUSH(&people->stages, visit);
	PUSH(&people->stages, home);
	snprintf(id, sizeof id, "event%zu_%zu", r->scenario->crowds.count, number);
	population_add_person(people, id);
}

static int add_crowd(struct reader *r, const struct row *row, struct error *e)
{
	size_t first = r->people->persons.count;
	int activity = population_name(r->people, "event");
	int64_t visitors = 0;

	if (table_integer(r->table, PEOPLE, &visitors, e))
		return -1;
	if (visitors < 1 || visitors > MOST_VISITORS || !*table_text(r->table, START) || !*table_text(r->table, END))
		return table_fail(r->table, e, "an event needs a start, an end, and from 1 to %d people",
				  MOST_VISITORS);
	if (!first || activity < 0 || r->people->stages.count + 3 * visitors > MOST_STAGES)
		return table_fail(r->table, e, "the population is empty, or too large to take a crowd");
	if (memory_check(200 * (double)visitors, "the crowd", e))
		return -1;
	for (int64_t i = 0; i < visitors; i++)
		add_visitor(r, row, activity, i);
	PUSH(&r->scenario->crowds, (struct crowd){ row->day, first, r->people->persons.count });
	return 0;
}

static int read_row(struct reader *r, struct error *e)
{
	const char *kind = table_text(r->table, KIND);
	struct row row = { .day = EVERY_DAY, .end_s = LATEST_S + 1 };
	double factor = strcasecmp(kind, "closure") ? NAN : 0;

	/* A misspelt heading would otherwise make a row hold all day, or every day. */
	for (int column = COLUMNS; column < table_width(r->table); column++)
		if (*table_heading(r->table, column) && *table_text(r->table, column))
			return table_fail(r->table, e, "unknown column \"%.40s\"; remarks go under name",
					  table_heading(r->table, column));
	if (read_place(r, &row, e) || daytime_cell(r->table, START, &row.start_s, e) ||
	    daytime_cell(r->table, END, &row.end_s, e) || table_integer(r->table, DAY, &row.day, e))
		return -1;
	if (row.end_s <= row.start_s)
		return table_fail(r->table, e,
				  "the end must be after the start; write 01:00 of the next morning as 25:00");
	if (*table_text(r->table, DAY) && row.day < 1)
		return table_fail(r->table, e, "days count from 1");
	if (!strcasecmp(kind, "event"))
		return add_crowd(r, &row, e);
	if (factor != 0 && strcasecmp(kind, "capacity"))
		return table_fail(r->table, e, "the kind is closure, capacity or event, not \"%.40s\"", kind);
	if (factor != 0 && table_real(r->table, FACTOR, &factor, e))
		return -1;
	if (!(factor >= 0 && factor <= 1000))
		return table_fail(r->table, e, "a change of capacity needs a factor from 0 to 1000");
	PUSH(&r->scenario->restrictions,
	     (struct dated_restriction){ row.day, { row.link, row.start_s, row.end_s, factor } });
	return 0;
}

int scenario_load(struct scenario *scenario, struct population *people, const char *path, uint64_t seed,
		  struct error *e)
{
	struct reader r = { scenario, people, .finder = { .net = people->net }, .seed = seed };
	int more;

	PUSH(&scenario->crowds, (struct crowd){ EVERY_DAY, 0, people->persons.count });
	if (!path)
		return 0;
	if (!(r.table = table_open(path, columns, e)))
		return -1;
	while ((more = table_next(r.table, e)) > 0 && !(more = read_row(&r, e)))
		;
	table_close(r.table);
	link_finder_free(&r.finder);
	return more;
}

void scenario_free(struct scenario *scenario)
{
	free(scenario->restrictions.items);
	free(scenario->crowds.items);
}

static int by_link_and_start(const void *left, const void *right)
{
	const struct restriction *a = left, *b = right;

	return a->link != b->link ? (a->link > b->link) - (a->link < b->link) : a->start_s - b->start_s;
}

void scenario_restrictions(const struct scenario *scenario, int64_t day, restriction_list *list)
{
	list->count = 0;
	for (size_t i = 0; i < scenario->restrictions.count; i++)
		if (applies_on(scenario->restrictions.items[i].day, day))
			PUSH(list, scenario->restrictions.items[i].restriction);
	if (list->count)
		qsort(list->items, list->count, sizeof *list->items, by_link_and_start);
}
