/* scaleutils-plans(5) */
#include "formats/plan_forms.h"
#include "io/pack.h"
#include "io/record.h"
#include <string.h>

#define HEAD "plans"
#define PERSONS "persons"
#define TAIL "plans-end"
enum { VERSION = 1, MOST_TIME_S = 1 << 28 };

static void flush_as(struct plans_writer *w, const char *name)
{
	record_write(w->output->file, name, VERSION, w->pending.data, w->pending.size);
	buffer_clear(&w->pending);
}

static void begin(struct plans_writer *w)
{
	pack_u64(&w->pending, w->people->net->fingerprint);
	for (size_t i = MODE_CAR + 1; i < w->people->names.count; i++)
		pack_text(&w->pending, map_key(&w->people->names, i));
	flush_as(w, HEAD);
}

static uint32_t zigzag(int32_t value)
{
	return value < 0 ? ~((uint32_t)value << 1) : (uint32_t)value << 1;
}

static int32_t unzigzag(uint64_t code)
{
	return (int32_t)(code & 1 ? ~(code >> 1) : code >> 1);
}

enum { LINK, ACTIVITY, MODE, END, DURATION, TRAVEL, EAST, NORTH, WORDS, FIELDS };

static int put(struct plans_writer *w, const char *id, const struct stage *stages, size_t count, struct error *e)
{
	(void)e;
	pack_text(&w->pending, id);
	pack_varint(&w->pending, count);
	for (const struct stage *s = stages; s < stages + count; s++) {
		const uint64_t *route = s->route == NO_ROUTE ? NULL : &w->people->routes.items[s->route];
		const uint64_t fields[FIELDS] = { s->link,
						  s->activity,
						  s->mode,
						  s->end_s + 1,
						  s->duration_s + 1,
						  s->travel_s + 1,
						  zigzag(s->east_cm),
						  zigzag(s->north_cm),
						  route ? route_word_count(route) : 0 };

		for (int i = 0; i < FIELDS; i++)
			pack_varint(&w->pending, fields[i]);
		if (route)
			buffer_append(&w->pending, route, fields[WORDS] * sizeof *route);
	}
	return 0;
}

static void flush(struct plans_writer *w)
{
	flush_as(w, PERSONS);
}

static void end(struct plans_writer *w)
{
	pack_u64(&w->pending, w->count);
	flush_as(w, TAIL);
}

const struct plan_form plans_as_stream = { begin, put, flush, end };

/* Returns the link that the words lead to, or NO_LINK if they are no route. */
static uint32_t take_route(struct population *people, struct unpack *u, uint32_t link, uint64_t words)
{
	for (uint64_t word = 0; word < words; word++) {
		uint64_t turns = unpack_u64(u);

		if (words > 1 && turns <= ROUTE_GOES_ON)
			return NO_LINK;
		PUSH(&people->routes, turns);
		while (turns > ROUTE_GOES_ON) {
			struct fork fork = people->net->forks[link];

			link = route_take_turn(&turns, fork);
			if (link - fork.first_out >= fork.ways)
				return NO_LINK;
		}
		if (turns != (word + 1 < words ? ROUTE_GOES_ON : ROUTE_ENDS))
			return NO_LINK;
	}
	return link;
}

/* *bound_for is the link where the stage must be, if any; and then that of the next. */
static bool take_stage(struct population *people, struct unpack *u, bool is_last, uint32_t *bound_for)
{
	uint64_t f[FIELDS];

	for (int i = 0; i < FIELDS; i++)
		f[i] = unpack_varint(u);
	if (u->failed || f[LINK] >= people->net->links.count || (*bound_for != NO_LINK && f[LINK] != *bound_for) ||
	    f[ACTIVITY] >= people->names.count || f[MODE] >= people->names.count || (f[MODE] == MODE_NONE) != is_last ||
	    (f[END] | f[DURATION] | f[TRAVEL]) >= 2 * MOST_TIME_S || !(is_last || f[END] || f[DURATION]) ||
	    f[WORDS] > (f[MODE] == MODE_CAR ? ROUTE_MOST_WORDS : 0))
		return false;
	PUSH(&people->stages, (struct stage){ .link = f[LINK],
					      .end_s = (int32_t)f[END] - 1,
					      .duration_s = (int32_t)f[DURATION] - 1,
					      .route = f[WORDS] ? people->routes.count : NO_ROUTE,
					      .travel_s = (int32_t)f[TRAVEL] - 1,
					      .activity = f[ACTIVITY],
					      .mode = f[MODE],
					      .east_cm = unzigzag(f[EAST]),
					      .north_cm = unzigzag(f[NORTH]) });
	*bound_for = f[WORDS] ? take_route(people, u, f[LINK], f[WORDS]) : NO_LINK;
	return !f[WORDS] || *bound_for != NO_LINK;
}

static bool take_persons(struct population *people, struct unpack *u)
{
	while (u->at < u->end) {
		const char *id = unpack_text(u);
		uint64_t count = unpack_varint(u);
		uint32_t bound_for = NO_LINK;

		if (u->failed || !count || count > MOST_STAGES - people->stages.count)
			return false;
		while (count--)
			if (!take_stage(people, u, !count, &bound_for))
				return false;
		population_add_person(people, id);
	}
	return true;
}

static int take_head(struct population *people, struct input *in, const struct record *record, struct error *e)
{
	struct unpack u = unpack_start(record->payload.data, record->payload.size);

	if (record_expect(in, record, HEAD, VERSION, e))
		return -1;
	if (unpack_u64(&u) != people->net->fingerprint)
		return error_set(e, "%s: these plans were made for another network; pass them on as XML",
				 input_name(in));
	while (u.at < u.end)
		if (population_name(people, unpack_text(&u)) < 0 || u.failed)
			return error_set(e, "%s: the names of activities are damaged", input_name(in));
	return 0;
}

static int take_records(struct population *people, struct input *in, struct record *record, struct error *e)
{
	int more = record_read(in, record, e);

	if (more < 0 || take_head(people, in, record, e))
		return -1;
	while ((more = record_read(in, record, e)) > 0) {
		struct unpack u = unpack_start(record->payload.data, record->payload.size);
		bool is_tail = !strcmp(record->name, TAIL);

		if (record_expect(in, record, is_tail ? TAIL : PERSONS, VERSION, e))
			return -1;
		if (is_tail ? unpack_u64(&u) != people->persons.count : !take_persons(people, &u))
			return error_set(e, "%s: the plans are damaged after person %zu", input_name(in),
					 people->persons.count);
		if (is_tail)
			return (more = record_read(in, record, e)) > 0
				       ? error_set(e, "%s: more follows the plans", input_name(in))
				       : more;
	}
	return more < 0 ? -1 : error_set(e, "%s: the plans are cut short", input_name(in));
}

int plans_read_stream(struct population *people, struct input *in, struct error *e)
{
	struct record record = { 0 };
	int status = take_records(people, in, &record, e);

	buffer_free(&record.payload);
	return status;
}
