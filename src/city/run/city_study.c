#include "base/cli.h"
#include "base/progress.h"
#include "have/metis.h"
#include "math/random.h"
#include "par/ranks.h"
#include "par/stop.h"
#include "run/study_day.h"
#include <stdlib.h>

static int serve(struct study *s, const struct link_times *times, enum request_kind kind, struct error *e)
{
	request_list requests = requests_of(s->people, times, kind);
	struct routing_result result;

	return router_serve(&s->router, s->people, times, &requests, &result, e);
}

/* Closures are announced: those whose route would meet one look for another before they set out. */
static int avoid_closures(struct study *s, struct error *e)
{
	bool any_closed = false;

	scenario_restrictions(s->scenario, (int64_t)s->days.count + 1, &s->restrictions);
	for (size_t i = 0; i < s->restrictions.count; i++)
		any_closed |= s->restrictions.items[i].factor == 0;
	return any_closed ? serve(s, &s->times, LEGS_AT_CLOSURES, e) : 0;
}

static bool reconsiders(const struct study *s, uint32_t person)
{
	struct random random = random_stream(s->plan.rules.seed, (uint64_t)s->days.count << 32 | person);

	return random_uniform(&random) < s->plan.reroute_share;
}

/* Some agents look for faster routes on the day's times.  What they could have saved is the gap. */
static int reroute(struct study *s, struct error *e)
{
	const int32_t *diary = s->diaries.items[s->diaries.count - 1];
	request_list requests = { 0 };
	struct routing_result result;

	for (uint32_t person = 0; person < s->people->persons.count; person++) {
		const struct person *p = &s->people->persons.items[person];

		if (!reconsiders(s, person))
			continue;
		for (uint32_t stage = p->first_stage; stage < p->first_stage + p->stage_count; stage++) {
			int32_t start_s = diary_departure_s(diary, s->people, stage, (int32_t)s->plan.rules.end_s);

			if (start_s != NEVER && s->people->stages.items[stage].route != NO_ROUTE)
				PUSH(&requests, (struct request){ stage, start_s });
		}
	}
	s->router.only_compares = (int64_t)s->days.count == s->plan.days;
	if (router_serve(&s->router, s->people, &s->times, &requests, &result, e))
		return -1;
	s->days.items[s->days.count - 1].gap =
		result.old_s ? (double)(result.old_s - result.best_s) / (double)result.old_s : 0;
	return 0;
}

/* Most days are over well before the end that is set, which makes for a poor measure of progress. */
static double expected_length_s(const struct study *s)
{
	return s->days.count ? (double)s->days.items[0].totals.last_s : fmin((double)s->plan.rules.end_s, DAY_S);
}

static int live_day(struct study *s, bool resumed, struct error *e)
{
	char label[2 * NUMBER_TEXT_SIZE];

	if (!resumed && avoid_closures(s, e))
		return -1;
	stats_phase("simulate");
	if (!resumed) {
		day_prepare(s);
		day_wake(s);
	}
	snprintf(label, sizeof label, "day %zu of %lld", s->days.count + 1, (long long)s->plan.days);
	progress_start(label, expected_length_s(s));
	int status = day_run(s, e);

	progress_end();
	if (status)
		return status;
	day_finish(s);
	return s->plan.days > 1 ? reroute(s, e) : 0;
}

static int prepare(struct study *s, struct error *e)
{
	const struct link_times free_flow = { .net = s->people->net, .bin_s = NEVER };
	double diaries = s->plan.keeps_diaries ? (double)s->plan.days : 1;
	double per_thread_bytes = 110 * (double)s->people->net->links.count;

	if (!HAVE_METIS && s->plan.days > 1)
		return error_set(e, "rerouting between days needs a build with METIS (libmetis-dev)");
	if (memory_check(4 * diaries * (double)s->people->stages.count + s->threads * per_thread_bytes,
			 "the simulation", e))
		return -1;
	s->times = (struct link_times){ .net = s->people->net, .bin_s = (int32_t)s->plan.bin_s };
	if (s->plan.keeps_times &&
	    link_times_create(&s->times, s->people->net, s->times.bin_s, (int32_t)s->plan.rules.end_s, e))
		return -1;
	s->times.restrictions = &s->restrictions;
	if (serve(s, &free_flow, LEGS_UNROUTED, e))
		return -1;
	stats_phase("share out");
	s->city = (struct city){ s->people, s->plan.rules, .times = s->plan.keeps_times ? &s->times : NULL };
	s->balance = balance_create(&s->city, s->threads * rank_count(), s->balance_rule);
	return 0;
}

int study_run(struct study *s, struct error *e)
{
	int status = ranks_agree(prepare(s, e), e), resumed = 0;

	if (!status && s->checkpoint_path) {
		s->key = study_fingerprint(s);
		if ((resumed = study_resume(s, e)) < 0)
			return -1;
		if (resumed)
			cli_note("carrying on from %s of day %zu",
				 daytime_format((char[NUMBER_TEXT_SIZE]){ 0 }, s->next_s), s->days.count + 1);
		stop_catch();
	}
	for (; !status && (int64_t)s->days.count < s->plan.days; resumed = false)
		status = live_day(s, resumed, e);
	if (!status && cli_stats && s->balance.cluster.workers.count > 1)
		cli_note("%zu workers held %u blocks, and moved %lld in %lld migrations",
			 s->balance.cluster.workers.count, s->city.tiling.count, (long long)s->balance.blocks_moved,
			 (long long)s->balance.migrations);
	return status;
}

void study_free(struct study *s)
{
	for (size_t i = 0; i < s->diaries.count; i++)
		free(s->diaries.items[i]);
	free(s->diaries.items);
	free(s->days.items);
	free(s->times.tally);
	free(s->restrictions.items);
	buffer_free(&s->moves);
	tiling_free(&s->city.tiling);
	balance_free(&s->balance);
	router_free(&s->router);
}
