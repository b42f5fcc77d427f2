#include "run/course.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "problem/pareto.h"
#include "search/finalists.h"

enum { NOISY_TARGET_RESULTS = 10 };

void course_begin(struct course *c)
{
	c->search_end = c->budget - (c->campaign.problem->noisy ? finalists_reserve(c->budget) : 0);
}

static size_t count_asked(const struct course *c)
{
	return c->campaign.results.count + c->campaign.pending.count;
}

bool course_is_over(const struct course *c)
{
	return c->ending && !c->campaign.problem->noisy;
}

static int ask_finalist(struct course *c, struct point **p)
{
	const struct problem *problem = c->campaign.problem;

	if (!c->finalists.count)
		finalists_choose(problem, &c->campaign.results, c->budget - c->search_end, &c->finalists);
	if (!c->finalists.count)
		return 0;
	*p = point_clone(problem, c->finalists.at[(count_asked(c) - c->search_end) % c->finalists.count]);
	campaign_adopt(&c->campaign, *p);
	return 1;
}

int course_ask(struct course *c, struct point **p, struct error *e)
{
	if (count_asked(c) >= c->budget || course_is_over(c))
		return 0;
	if (count_asked(c) >= c->search_end && c->campaign.front.count)
		return ask_finalist(c, p);
	return campaign_ask(&c->campaign, p, e);
}

/* One lucky result proves nothing, so with noise it takes the mean of the latest. */
static bool has_reached_target(const struct course *c)
{
	const struct points *results = &c->campaign.results;
	size_t count = c->campaign.problem->noisy ? NOISY_TARGET_RESULTS : 1;
	double sum = 0;

	if (results->count < count)
		return false;
	for (size_t k = results->count - count; k < results->count; k++)
		sum += point_feasible(results->at[k]) ? results->at[k]->f[0] : INFINITY;
	return sum / (double)count <= c->target;
}

static void record(struct course *c, struct point *p)
{
	c->failures += p->status != POINT_OK;
	c->since_change = campaign_tell(&c->campaign, p) ? 0 : c->since_change + 1;
}

static void end_search(struct course *c, const char *why)
{
	if (c->ending || count_asked(c) > c->search_end)
		return;
	c->ending = why;
	c->search_end = count_asked(c);
	c->budget = MIN(c->budget, c->search_end + finalists_reserve(c->search_end));
}

static void check_stagnation(struct course *c)
{
	if (c->stagnation && c->since_change >= c->stagnation && c->campaign.front.count)
		end_search(c, "stagnation");
}

void course_tell(struct course *c, struct point *p)
{
	record(c, p);
	if (has_reached_target(c))
		end_search(c, "the target");
	check_stagnation(c);
}

void course_answer(struct course *c, struct points *answer)
{
	const struct problem *problem = c->campaign.problem;

	if (problem->noisy)
		finalists_average(problem, &c->campaign.results, &c->means);
	for (size_t k = 0; k < c->means.count; k++)
		front_add(answer, c->means.at[k], problem->objectives);
	for (size_t k = 0; k < c->campaign.front.count && !c->means.count; k++)
		points_add(answer, c->campaign.front.at[k]);
	points_sort(answer, problem->objectives);
}

/* A resumed run may have other limits, and must first take in all the rows: only where they end can it stop. */
static void tell_row(struct course *c, struct point *p)
{
	record(c, p);
	if (has_reached_target(c))
		c->ending = "the target";
}

/* Ask a batch.  Returns how many of the rows from `first` on it accounts for, having copied their results. */
static ptrdiff_t match_batch(struct course *c, const struct points *rows, size_t first, size_t batch, struct error *e)
{
	const struct problem *problem = c->campaign.problem;
	const struct points *asked = &c->campaign.pending;
	struct point *p;
	size_t k = first;
	int status = 1;

	while (asked->count < batch && (status = course_ask(c, &p, e)) > 0)
		;
	if (status < 0)
		return -1;
	for (; k < rows->count && k - first < asked->count; k++) {
		const struct point *row = rows->at[k];
		size_t place = row->id - asked->at[0]->id;

		p = place < asked->count ? asked->at[place] : NULL;
		if (!p || p->status != POINT_PENDING || memcmp(p->value, row->value, problem->n * sizeof(double)) != 0)
			break;
		memcpy(p->f, row->f, problem_outputs(problem) * sizeof(double));
		p->status = row->status;
		p->violation = row->violation;
		p->seconds = row->seconds;
	}
	return (ptrdiff_t)(k - first);
}

/* Returns how many rows it has dealt with. */
static ptrdiff_t replay_batches(struct course *c, const struct points *rows, size_t batch, struct error *e)
{
	struct points *asked = &c->campaign.pending;
	size_t done = 0;

	while (done < rows->count) {
		ptrdiff_t matched = match_batch(c, rows, done, batch, e);

		if (matched < 0)
			return -1;
		if (matched == 0 || (size_t)matched < asked->count) {
			if (done + (size_t)matched == rows->count)
				return (ptrdiff_t)rows->count;
			c->campaign.last_id -= asked->count;
			c->campaign.next_start = 0;
			while (asked->count)
				campaign_withdraw(&c->campaign, asked->at[0]);
			break;
		}
		while (asked->count)
			tell_row(c, asked->at[0]);
		done += (size_t)matched;
	}
	return (ptrdiff_t)done;
}

int course_replay(struct course *c, struct points *rows, size_t batch, struct error *e)
{
	ptrdiff_t done = batch ? replay_batches(c, rows, batch, e) : 0;

	if (done < 0)
		return -1;
	for (size_t k = 0; k < rows->count; k++) {
		if (k < (size_t)done) {
			free(rows->at[k]);
			continue;
		}
		campaign_adopt(&c->campaign, rows->at[k]);
		tell_row(c, rows->at[k]);
	}
	points_free(rows);
	const char *reached = c->ending;

	c->ending = NULL;
	if (reached && (!c->campaign.problem->noisy || has_reached_target(c)))
		end_search(c, reached);
	check_stagnation(c);
	return 0;
}
