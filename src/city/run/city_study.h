/* A run of citysim: days of traffic, with rerouting between them.  Every function is collective. */
#pragma once
#include "people/diary.h"
#include "routing/router.h"
#include "run/balance.h"
#include "run/exchange.h"
#include "run/scenario.h"

/* What the results depend on.  It has no padding, because it is hashed. */
struct study_plan {
	struct traffic_rules rules;
	int64_t days, bin_s;
	double reroute_share;
	int64_t keeps_times, keeps_moves, keeps_diaries;
};

struct day_result {
	struct trip_totals totals;
	struct traffic_counts counts;
	double gap;
};

struct study {
	struct study_plan plan;
	struct population *people;
	const struct scenario *scenario;
	int threads;
	enum balance_rule balance_rule;
	const char *checkpoint_path; /* or NULL */

	/* Results.  Times and moves are the last day's; the moves are on the first rank only. */
	ARRAY(struct day_result) days;
	ARRAY(int32_t *) diaries; /* every day's, or just the last */
	struct link_times times;
	struct buffer moves;

	/* The day under way. */
	int32_t next_s;
	struct traffic_counts counts; /* those not in the models */
	restriction_list restrictions;
	struct city city;
	struct exchange exchange;
	struct balance balance;
	struct router router;
	uint64_t key;
	double saved_at_s;
};

enum { STUDY_STOPPED = 1 };

/* Fill the members above the results first.  Returns 0, -1, or STUDY_STOPPED when a signal had it save and stop. */
int study_run(struct study *, struct error *e);
void study_free(struct study *);
