#include "pool/binder.h"

#define RETRY_S 0.5
#define LONG_RETRY_S 60

/* Until one pilot has joined, only a few are submitted: a mistake then costs few jobs. */
enum { MOST_FAILURES = 3, UNPROVEN_BACKLOG = 4 };

struct census {
	int pilots;     /* that were submitted, and are staying */
	int leaving;    /* that were submitted, and are not */
	int hand_slots; /* of those started by hand */
};

static struct census take_census(const struct binder *binder)
{
	struct census census = { 0 };

	for (size_t i = 0; i < binder->pilots.count; i++) {
		const struct berth *pilot = &binder->pilots.items[i];

		if (*pilot->job)
			++*(pilot->dismissed ? &census.leaving : &census.pilots);
		else if (!pilot->dismissed)
			census.hand_slots += pilot->slots;
	}
	return census;
}

/* A peak of demand is remembered for --idle, so that the pause between two generations costs no pilots. */
static void note_demand(struct binder *binder, double now_s)
{
	int demand = 0;

	for (size_t i = 0; i < binder->clients.count; i++)
		demand += binder->clients.items[i].queued + binder->clients.items[i].running;
	if (demand >= binder->recent_demand || now_s > binder->recent_until_s) {
		binder->recent_demand = demand;
		binder->recent_until_s = now_s + binder->options->idle_s;
	}
}

static int pilots_for(const struct pool_options *options, int slots)
{
	return (int)fmax(options->least, fmin(options->most, ceil((double)slots / options->slots)));
}

static void note_failure(struct binder *binder, enum batch_news news, const struct error *why, double now_s)
{
	binder->proven = false;
	binder->failures = news == BATCH_HOPELESS ? MOST_FAILURES : binder->failures + 1;
	binder->submit_from_s = now_s + RETRY_S;
	if (binder->failures < MOST_FAILURES)
		return;

	struct error refusal = *why;

	error_prefix(&refusal, "cannot start pilots");
	cli_note("%s", refusal.text);
	/* With some at work or in the queue, it may be just the site's limit on jobs. */
	if (binder->pilots.count || (news == BATCH_REFUSED && batch_waiting(&binder->batch))) {
		binder->submit_from_s = now_s + LONG_RETRY_S;
		return;
	}
	binder->submit_from_s = INFINITY;
	while (batch_waiting(&binder->batch))
		batch_withdraw(&binder->batch);
	while (binder->clients.count)
		client_departs(binder, binder->clients.items, refusal.text);
}

static void dismiss_idle(struct binder *binder, int surplus)
{
	for (size_t i = 0; i < binder->pilots.count && surplus > 0; i++) {
		struct berth *pilot = &binder->pilots.items[i];

		if (*pilot->job && !pilot->dismissed && !pilot->errands.count) {
			pilot_dismiss(binder, pilot);
			surplus--;
		}
	}
}

bool pool_resize(struct binder *binder, double now_s)
{
	const struct pool_options *options = binder->options;
	struct error why;
	enum batch_news news = batch_review(&binder->batch, now_s, &why);

	if (news)
		note_failure(binder, news, &why, now_s);
	note_demand(binder, now_s);

	struct census census = take_census(binder);
	int kept = pilots_for(options, binder->recent_demand - census.hand_slots);
	int wanted = binder->clients.count ? kept : (int)options->least;
	int waiting = batch_waiting(&binder->batch), coming = census.pilots + waiting;

	dismiss_idle(binder, census.pilots - kept);
	if (waiting && coming > (options->local ? kept : wanted)) {
		batch_withdraw(&binder->batch);
		return true;
	}
	if (coming >= wanted || coming + census.leaving >= options->most || now_s < binder->submit_from_s ||
	    (!binder->proven && waiting >= UNPROVEN_BACKLOG))
		return false;
	if (batch_submit(&binder->batch, &why))
		note_failure(binder, BATCH_REFUSED, &why, now_s);
	return true;
}
