/*
 * Two agents at activities on one link at one time are a contact, which begins when the later one comes.  Contacts
 * change no one's plans, so they are replayed from the diaries.
 */
#include "formats/bulk_rows.h"
#include "math/random.h"
#include "report/reports.h"
#include "report/time_order.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NOT_REACHED INT64_MAX
typedef ARRAY(uint32_t) person_list;

struct agent {
	uint64_t id_hash;
	int64_t reached_s; /* since the first day began */
	uint32_t seat;     /* in the list that it is on */
};

struct replay {
	const struct findings *findings;
	const struct population *people;
	struct agent *agents;
	person_list (*present)[2]; /* by link: those not reached, and those reached */
	struct day_contacts total;
	int64_t now_s;
	FILE *out;
};

static person_list *list_of(const struct replay *r, uint32_t link, uint32_t person)
{
	return &r->present[link][r->agents[person].reached_s != NOT_REACHED];
}

static void sit(struct replay *r, uint32_t link, uint32_t person)
{
	r->agents[person].seat = list_of(r, link, person)->count;
	PUSH(list_of(r, link, person), person);
}

static void rise(struct replay *r, uint32_t link, uint32_t person)
{
	person_list *list = list_of(r, link, person);
	uint32_t last = list->items[--list->count];

	list->items[r->agents[person].seat] = last;
	r->agents[last].seat = r->agents[person].seat;
}

static bool is_contagious(const struct replay *r, uint32_t person)
{
	const struct contagion *contagion = &r->findings->contagion;

	if (r->agents[person].reached_s == NOT_REACHED)
		return false;
	double since_h = (double)(r->now_s - r->agents[person].reached_s) / HOUR_S;

	return since_h >= contagion->from_h && since_h < contagion->until_h;
}

static bool passes_on(const struct replay *r, uint32_t giver, uint32_t taker)
{
	const uint64_t contact[] = { r->agents[giver].id_hash, r->agents[taker].id_hash, r->now_s };

	return (double)(hash_bytes(r->findings->study->plan.rules.seed, contact, sizeof contact) >> 11) * 0x1p-53 <
	       r->findings->contagion.chance;
}

static void reach(struct replay *r, uint32_t link, uint32_t giver, uint32_t taker)
{
	r->agents[taker].reached_s = r->now_s;
	r->total.reached++;
	if (!r->out)
		return;
	row_integer(r->out, r->now_s, '\t');
	row_text(r->out, person_id(r->people, giver), '\t');
	row_text(r->out, person_id(r->people, taker), '\t');
	row_text(r->out, r->people->net->link_names[link], '\n');
}

static void come(struct replay *r, uint32_t link, uint32_t person)
{
	person_list *unreached = &r->present[link][false], *reached = &r->present[link][true];
	bool can_spread = r->findings->contagion.chance > 0;

	r->total.contacts += (int64_t)(unreached->count + reached->count);
	for (size_t i = can_spread && is_contagious(r, person) ? unreached->count : 0; i--;) {
		uint32_t other = unreached->items[i];

		if (passes_on(r, person, other)) {
			rise(r, link, other);
			reach(r, link, person, other);
			sit(r, link, other);
		}
	}
	for (size_t i = 0; can_spread && i < reached->count && r->agents[person].reached_s == NOT_REACHED; i++)
		if (is_contagious(r, reached->items[i]) && passes_on(r, reached->items[i], person))
			reach(r, link, reached->items[i], person);
	sit(r, link, person);
}

/* Items are every stage's going, then its coming: in any second, those who go have gone first. */
static struct timeline order_visits(const struct study *s, const int32_t *diary)
{
	size_t count = s->people->stages.count;
	int32_t *times_s = NEW(int32_t, 2 * count);

	for (size_t i = 0; i < count; i++) {
		int32_t leaves_s = departure_s(s, diary, i);

		times_s[i] = leaves_s > diary[i] ? leaves_s : NEVER;
		times_s[count + i] = leaves_s > diary[i] ? diary[i] : NEVER;
	}
	struct timeline line = timeline_of(times_s, 2 * count, (int32_t)s->plan.rules.end_s);

	free(times_s);
	return line;
}

static void replay_day(struct replay *r, size_t day)
{
	const struct study *s = r->findings->study;
	struct timeline line = order_visits(s, s->diaries.items[day]);
	size_t count = r->people->stages.count;

	r->total.contacts = 0;
	for (int32_t time_s = 0; time_s <= s->plan.rules.end_s; time_s++)
		for (size_t i = line.first[time_s]; i < line.first[time_s + 1]; i++) {
			const struct stage *stage = &r->people->stages.items[line.items[i] % count];

			r->now_s = (int64_t)day * DAY_S + time_s;
			(line.items[i] < count ? rise : come)(r, stage->link, stage->person);
		}
	for (size_t link = 0; link < r->people->net->links.count; link++)
		r->present[link][false].count = r->present[link][true].count = 0;
	r->findings->contacts[day] = r->total;
	timeline_free(&line);
}

/* The first carriers are drawn from the population, and are contagious from the start. */
static void create_agents(struct replay *r)
{
	const struct findings *f = r->findings;
	size_t residents = f->study->scenario->crowds.items[0].end_person;
	struct random random = random_stream(f->study->plan.rules.seed, UINT64_MAX);

	r->agents = NEW(struct agent, r->people->persons.count);
	for (size_t person = 0; person < r->people->persons.count; person++) {
		const char *id = person_id(r->people, person);
		bool carries = person < residents && (int64_t)random_below(&random, residents - person) <
							     f->contagion.carriers - r->total.reached;

		r->agents[person].id_hash = hash_bytes(0, id, strlen(id));
		r->agents[person].reached_s = carries ? -(int64_t)ceil(f->contagion.from_h * HOUR_S) : NOT_REACHED;
		r->total.reached += carries;
	}
}

void report_contacts(const struct findings *f, FILE *out)
{
	size_t links = f->study->people->net->links.count;
	struct replay r = { f, f->study->people, .present = alloc(links, sizeof *r.present), .out = out };

	create_agents(&r);
	if (out)
		fputs("time_s\tfrom\tto\tlink\n", out);
	for (size_t day = 0; day < f->study->diaries.count; day++)
		replay_day(&r, day);
	for (size_t link = 0; link < links; link++) {
		free(r.present[link][false].items);
		free(r.present[link][true].items);
	}
	free(r.present);
	free(r.agents);
}
