/* Checkpoints of a study.  Nothing in them depends on blocks, threads or ranks. */
#include "par/checkpoint.h"
#include "par/ranks.h"
#include "run/study_day.h"
#include <stdlib.h>
#include <string.h>

#define TOOL "citysim"
#define BYTES_OF(array) (array).items, (array).count * sizeof *(array).items

uint64_t study_fingerprint(const struct study *s)
{
	const struct population *people = s->people;
	uint64_t key = hash_bytes(people->net->fingerprint, &s->plan, sizeof s->plan);

	for (size_t i = 0; i < people->net->links.count; i++) {
		const struct link *link = &people->net->links.items[i];
		const double numbers[] = { link->length_m,
					   link->speed_m_s,
					   link->lanes,
					   link->capacity,
					   link->for_cars,
					   link->position,
					   people->net->capacity_period_s };

		key = hash_bytes(key, numbers, sizeof numbers);
	}
	for (size_t i = 0; i < s->scenario->restrictions.count; i++) {
		const struct dated_restriction *dated = &s->scenario->restrictions.items[i];
		const struct restriction *r = &dated->restriction;
		const double numbers[] = { (double)dated->day, r->link, r->start_s, r->end_s, r->factor };

		key = hash_bytes(key, numbers, sizeof numbers);
	}
	key = hash_bytes(key, BYTES_OF(s->scenario->crowds));
	key = hash_bytes(key, BYTES_OF(people->stages));
	key = hash_bytes(key, BYTES_OF(people->routes));
	key = hash_bytes(key, people->names.keys.data, people->names.keys.size);
	return hash_bytes(key, people->ids.data, people->ids.size);
}

static size_t diary_bytes(const struct study *s)
{
	return s->people->stages.count * sizeof(int32_t);
}

static const char *diary_name(char name[NUMBER_TEXT_SIZE], size_t number)
{
	snprintf(name, NUMBER_TEXT_SIZE, "diary %zu", number + 1);
	return name;
}

static void put_traffic(struct study *s, struct checkpoint *c)
{
	struct buffer own = { 0 }, all = { 0 }, **parcels = NEW(struct buffer *, s->city.tiling.count);

	for (uint32_t block = 0; block < s->city.tiling.count; block++)
		parcels[block] = &own;
	for (int thread = 0; thread < s->threads; thread++)
		traffic_pack(s->exchange.traffic[thread], parcels, s->next_s);
	ranks_gather(own.data, own.size, &all);
	checkpoint_put_whole(c, "traffic", all.data, all.size);
	buffer_free(&own);
	buffer_free(&all);
	free(parcels);
}

static void put_routes(const struct study *s, struct checkpoint *c)
{
	uint32_t *route_of_stage = NEW(uint32_t, s->people->stages.count);

	for (size_t i = 0; i < s->people->stages.count; i++)
		route_of_stage[i] = s->people->stages.items[i].route;
	checkpoint_put_whole(c, "route of stage", route_of_stage, s->people->stages.count * sizeof *route_of_stage);
	checkpoint_put_whole(c, "routes", BYTES_OF(s->people->routes));
	free(route_of_stage);
}

/* What all ranks have must count only once in the next sum. */
static void leave_records_to_first_rank(struct study *s)
{
	if (rank_self() == 0)
		return;
	memset(s->city.arrivals, 0, diary_bytes(s));
	if (s->times.tally)
		memset(s->times.tally, 0, tally_count(s) * sizeof *s->times.tally);
}

int study_save(struct study *s, struct error *e)
{
	struct checkpoint *c = checkpoint_create(s->checkpoint_path, TOOL, s->key, e);
	char name[NUMBER_TEXT_SIZE];

	if (!c)
		return -1;
	day_gather(s);
	leave_records_to_first_rank(s);
	checkpoint_put_whole(c, "days", BYTES_OF(s->days));
	checkpoint_put_whole(c, "time", &s->next_s, sizeof s->next_s);
	checkpoint_put_whole(c, "counts", &s->counts, sizeof s->counts);
	checkpoint_put_whole(c, "arrivals", s->city.arrivals, diary_bytes(s));
	checkpoint_put_whole(c, "link times", s->times.tally, tally_count(s) * sizeof *s->times.tally);
	checkpoint_put_whole(c, "moves", s->moves.data, s->moves.size);
	for (size_t i = 0; s->plan.keeps_diaries && i < s->diaries.count; i++)
		checkpoint_put_whole(c, diary_name(name, i), s->diaries.items[i], diary_bytes(s));
	put_routes(s, c);
	put_traffic(s, c);
	return checkpoint_commit(c, e);
}

/* An array of any size, to be freed. */
static void *get(struct checkpoint *c, const char *name, size_t item_bytes, size_t *count)
{
	size_t size = checkpoint_bytes(c, name);
	void *items = alloc(size, 1);

	if (size)
		checkpoint_get_whole(c, name, items, size);
	*count = size / item_bytes;
	return items;
}

static void get_past_days(struct study *s, struct checkpoint *c)
{
	struct population *people = s->people;
	uint32_t *route_of_stage = NEW(uint32_t, people->stages.count);
	char name[NUMBER_TEXT_SIZE];

	s->days.items = get(c, "days", sizeof *s->days.items, &s->days.count);
	s->days.capacity = s->days.count;
	for (size_t i = 0; s->plan.keeps_diaries && i < s->days.count; i++) {
		PUSH(&s->diaries, alloc(diary_bytes(s), 1));
		checkpoint_get_whole(c, diary_name(name, i), s->diaries.items[i], diary_bytes(s));
	}
	free(people->routes.items);
	people->routes.items = get(c, "routes", sizeof *people->routes.items, &people->routes.count);
	people->routes.capacity = people->routes.count;
	checkpoint_get_whole(c, "route of stage", route_of_stage, people->stages.count * sizeof *route_of_stage);
	for (size_t i = 0; i < people->stages.count; i++)
		people->stages.items[i].route = route_of_stage[i];
	free(route_of_stage);
}

int study_resume(struct study *s, struct error *e)
{
	struct checkpoint *c;
	int found = checkpoint_open(&c, s->checkpoint_path, TOOL, s->key, e);
	size_t traffic_size;

	if (found <= 0)
		return found;
	get_past_days(s, c);
	day_prepare(s);
	checkpoint_get_whole(c, "time", &s->next_s, sizeof s->next_s);
	checkpoint_get_whole(c, "counts", &s->counts, sizeof s->counts);
	checkpoint_get_whole(c, "arrivals", s->city.arrivals, diary_bytes(s));
	if (s->times.tally)
		checkpoint_get_whole(c, "link times", s->times.tally, tally_count(s) * sizeof *s->times.tally);
	s->moves.data = get(c, "moves", 1, &s->moves.size);
	s->moves.capacity = s->moves.size;
	leave_records_to_first_rank(s);
	void *traffic = get(c, "traffic", 1, &traffic_size);
	int status = checkpoint_close(c, e);

	if (!status)
		day_restrict(s, s->next_s - 1);
	for (int thread = 0; !status && thread < s->threads; thread++)
		traffic_unpack(s->exchange.traffic[thread], traffic, traffic_size, s->next_s);
	free(traffic);
	return status ? -1 : 1;
}
