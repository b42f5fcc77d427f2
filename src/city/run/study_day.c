#include "run/study_day.h"
#include "base/progress.h"
#include "par/checkpoint.h"
#include "par/ranks.h"
#include <stdlib.h>
#include <string.h>

/* Ranks meet only this often, to balance, to save, and to skip the hours in which no one drives. */
enum { PERIOD_S = 300 };

static int64_t today(const struct study *s)
{
	return (int64_t)s->days.count + 1;
}

void day_prepare(struct study *s)
{
	s->next_s = 0;
	s->counts = (struct traffic_counts){ 0 };
	s->moves.size = 0;
	s->city.arrivals = alloc_aligned(arrival_pairs(s), sizeof(int64_t));
	s->city.keeps_moves = s->plan.keeps_moves && today(s) == s->plan.days;
	if (s->city.times && s->days.count)
		memset(s->times.tally, 0, tally_count(s) * sizeof *s->times.tally);
	scenario_restrictions(s->scenario, today(s), &s->restrictions);
	exchange_start(&s->exchange, &s->city, s->threads, s->balance.worker_of_block);
}

void day_wake(struct study *s)
{
	const struct crowd *crowds = s->scenario->crowds.items;

#pragma omp parallel for num_threads(s->threads)
	for (int thread = 0; thread < s->threads; thread++)
		for (size_t i = 0; i < s->scenario->crowds.count; i++)
			if (applies_on(crowds[i].day, today(s)))
				traffic_wake(s->exchange.traffic[thread], crowds[i].first_person, crowds[i].end_person);
}

int32_t day_restrict(struct study *s, int32_t time_s)
{
	int32_t change_s = (int32_t)s->plan.rules.end_s + 1;
	double factor = 1;

	for (size_t i = 0; i < s->restrictions.count; i++) {
		const struct restriction *r = &s->restrictions.items[i];
		int32_t next_s = time_s < r->start_s ? r->start_s : r->end_s;

		if (time_s >= r->start_s && time_s < r->end_s)
			factor *= r->factor;
		if (next_s > time_s && next_s < change_s)
			change_s = next_s;
		if (i + 1 < s->restrictions.count && r[1].link == r->link)
			continue;
		for (int thread = 0; thread < s->threads; thread++)
			traffic_restrict(s->exchange.traffic[thread], r->link, factor, time_s);
		factor = 1;
	}
	return change_s;
}

static void add_counts(struct traffic_counts *sum, const struct traffic_counts *more)
{
	sum->entries += more->entries;
	sum->forced += more->forced;
	sum->under_way += more->under_way;
	sum->checksum += more->checksum;
}

static void gather_counts(struct study *s)
{
	struct traffic_counts fresh = { 0 };

	for (int thread = 0; thread < s->threads; thread++) {
		struct traffic_counts *counts = &traffic_results(s->exchange.traffic[thread])->counts;

		add_counts(&fresh, counts);
		*counts = (struct traffic_counts){ 0 };
	}
	ranks_reduce_integers((int64_t *)&fresh, sizeof fresh / sizeof(int64_t), RANKS_SUM);
	add_counts(&s->counts, &fresh);
	stats_work((double)fresh.entries, "link entries");
}

/* The next second in which anything can happen. */
static int32_t next_busy_s(struct study *s)
{
	int64_t busy_s = NEVER;

	if (s->counts.under_way)
		return s->next_s;
	for (int thread = 0; thread < s->threads; thread++) {
		int32_t departure_s = traffic_next_departure_s(s->exchange.traffic[thread], s->next_s);

		busy_s = departure_s < busy_s ? departure_s : busy_s;
	}
	ranks_reduce_integers(&busy_s, 1, RANKS_MIN);
	return (int32_t)busy_s;
}

static void review_balance(struct study *s)
{
	size_t blocks = s->city.tiling.count;
	struct block_load *loads = NEW(struct block_load, blocks);

	for (int thread = 0; thread < s->threads; thread++) {
		struct block_load *own = traffic_results(s->exchange.traffic[thread])->loads;

		for (size_t block = 0; block < blocks; block++) {
			loads[block].work += own[block].work;
			loads[block].bookings += own[block].bookings;
			own[block].work = 0;
		}
	}
	ranks_reduce_integers((int64_t *)loads, blocks * sizeof *loads / sizeof(int64_t), RANKS_SUM);
	if (balance_review(&s->balance, loads))
		exchange_move_blocks(&s->exchange, s->balance.worker_of_block, s->next_s);
	free(loads);
}

int day_run(struct study *s, struct error *e)
{
	for (int32_t from_s; (from_s = next_busy_s(s)) <= s->plan.rules.end_s;) {
		int32_t steady_until_s = day_restrict(s, from_s), until_s = from_s + PERIOD_S;

		until_s = until_s < steady_until_s ? until_s : steady_until_s;
		exchange_run(&s->exchange, from_s, until_s, steady_until_s);
		progress_add(until_s - s->next_s);
		s->next_s = until_s;
		gather_counts(s);
		if (s->balance.rule != BALANCE_NEVER)
			review_balance(s);
		enum checkpoint_call call = s->checkpoint_path ? checkpoint_due(&s->saved_at_s) : CHECKPOINT_NOT_YET;

		if (call != CHECKPOINT_NOT_YET && study_save(s, e))
			return -1;
		if (call == CHECKPOINT_AND_STOP)
			return STUDY_STOPPED;
	}
	return 0;
}

void day_gather(struct study *s)
{
	ranks_reduce_integers((int64_t *)s->city.arrivals, arrival_pairs(s), RANKS_SUM);
	ranks_reduce_integers(s->times.tally, tally_count(s), RANKS_SUM);
	for (int thread = 0; s->city.keeps_moves && thread < s->threads; thread++) {
		move_list *moves = &traffic_results(s->exchange.traffic[thread])->moves;

		ranks_gather(moves->items, moves->count * sizeof *moves->items, &s->moves);
		moves->count = 0;
	}
}

static void complete_diary(struct study *s, const struct crowd *crowd)
{
	const struct person *persons = s->people->persons.items;

	if (applies_on(crowd->day, today(s))) {
		diary_complete(s->city.arrivals, s->people, crowd->first_person, crowd->end_person,
			       (int32_t)s->plan.rules.end_s);
		return;
	}
	for (size_t person = crowd->first_person; person < crowd->end_person; person++)
		for (size_t i = 0; i < persons[person].stage_count; i++)
			s->city.arrivals[persons[person].first_stage + i] = NEVER;
}

void day_finish(struct study *s)
{
	int32_t *diary = s->city.arrivals;

	for (int thread = 0; s->city.times && thread < s->threads; thread++)
		traffic_close_times(s->exchange.traffic[thread]);
	day_gather(s);
	exchange_end(&s->exchange);
	for (size_t i = 0; i < s->scenario->crowds.count; i++)
		complete_diary(s, &s->scenario->crowds.items[i]);
	if (s->diaries.count && !s->plan.keeps_diaries)
		free(s->diaries.items[--s->diaries.count]);
	PUSH(&s->diaries, diary);
	PUSH(&s->days,
	     (struct day_result){ diary_totals(diary, s->people, (int32_t)s->plan.rules.end_s), s->counts, 0 });
}
