#include "growth/course.h"

#include <stdlib.h>

#include "base/progress.h"
#include "io/output.h"
#include "par/checkpoint.h"
#include "par/ranks.h"
#include "par/stop.h"

static bool wants_pictures(const struct course *c)
{
	const struct course_options *o = c->options;

	return c->hour == 24 * o->days || (o->every_days > 0 && c->hour % (24 * o->every_days) == 0);
}

/* What is due at this hour of the lumen, the flow, the drug and the reports. */
static int take_stock(struct course *c, struct error *e)
{
	const bool is_first = c->hour == 0, solve = c->hour % (int64_t)c->options->model.flow_interval_h == 0;
	const bool pictures = wants_pictures(c);
	struct flow flow;
	int status = 0;

	if (!solve && c->hour % 24)
		return 0;
	if (lumen_trace(&c->lumen, &c->cells, is_first, e) < 0)
		return -1;
	if (c->hour % 24 == 0)
		report_day(c);
	if (solve) {
		drug_solve(&c->drug, &c->lumen);
		if (lumen_solve(&c->lumen, &flow, is_first, c->options->gpu, e) < 0)
			return -1;
	}
	if (pictures)
		status = report_pictures(c, solve ? &flow : NULL, e);
	if (solve)
		flow_close(&flow);
	return status;
}

/* A series that a checkpoint carries on is written as it grows. */
static int open_frames(struct course *c, struct error *e)
{
	const struct course_options *o = c->options;
	const enum frames_kind kind = !o->every_days ? FRAMES_SINGLE : o->checkpoint ? FRAMES_GROWING : FRAMES_WHOLE;

	c->frames = frames_open(o->fields, kind, &c->frames_mark, e);
	return c->frames ? 0 : -1;
}

static int begin(struct course *c, struct error *e)
{
	const struct course_options *o = c->options;
	const int loaded = o->checkpoint ? course_load(c, e) : 0;

	if (loaded < 0 || (o->fields && open_frames(c, e) < 0))
		return -1;
	if (loaded) {
		if (rank_self() == 0 && output_is_stdout(o->table))
			fputs(c->table.data, stdout);
		return 0;
	}
	if (cells_build(&c->cells, &c->artery, e) < 0 || deploy(&c->cells, &c->mechanics, o->seed, e) < 0)
		return -1;
	return take_stock(c, e);
}

static int save_if_due(struct course *c, double *last_s, struct error *e)
{
	const enum checkpoint_call call = c->options->checkpoint ? checkpoint_due(last_s) : CHECKPOINT_NOT_YET;

	if (call != CHECKPOINT_NOT_YET && course_save(c, e) < 0)
		return -1;
	if (call == CHECKPOINT_AND_STOP)
		return error_set(e, "stopped; the same command carries on from %s", c->options->checkpoint);
	return 0;
}

/* An artery that closes is a finding, so the days up to then are kept. */
static int end_early(const struct course *c, struct error *e)
{
	struct error saving;

	if (rank_self() == 0 && report_tables(c, &saving) < 0)
		cli_note("%s", saving.text);
	return error_prefix(e, "hour %lld", (long long)c->hour);
}

static int grow(struct course *c, struct error *e)
{
	struct surroundings s = { &c->artery, &c->lumen, &c->drug, .seed = c->options->seed };
	double last_s = 0;

	/* The wall's cut is judged against the one that suits the first hours of growth. */
	slabs_free(&c->mechanics.slabs);
	progress_start("hours", 24 * c->options->days - c->hour);
	while (c->hour < 24 * c->options->days) {
		if (save_if_due(c, &last_s, e) < 0)
			return error_prefix(e, "hour %lld", (long long)c->hour);
		s.hour = ++c->hour;
		rules_apply(&c->cells, &s);
		if (mechanics_round(&c->mechanics, &c->cells, e) < 0 || take_stock(c, e) < 0)
			return end_early(c, e);
		progress_add(1);
	}
	progress_end();
	return 0;
}

static void note_balance(const char *what, const struct slabs *s)
{
	if (cli_stats && rank_count() > 1 && s->work > 0)
		cli_note(
			"the %s's cut moved %d times; with a static cut, the busiest rank would have had %.1f%% more work",
			what, s->moves, 100 * (s->work_if_static / s->work - 1));
}

int course_run(const struct course_options *o, struct error *e)
{
	static struct course c;

	c.options = o;
	if (o->checkpoint)
		stop_catch();
	stats_phase("building");
	if (artery_open(&c.artery, &o->model, o->stent, e) < 0 || lumen_open(&c.lumen, &c.artery, e) < 0)
		return -1;
	mechanics_open(&c.mechanics, &c.artery, o->gpu);
	drug_open(&c.drug, &c.artery);
	if (begin(&c, e) < 0 || grow(&c, e) < 0 || report_finish(&c, e) < 0)
		return -1;
	note_balance("wall", &c.mechanics.slabs);
	note_balance("flow", &c.lumen.slabs);
	free(c.drug.values);
	lumen_close(&c.lumen);
	mechanics_close(&c.mechanics);
	cells_free(&c.cells);
	artery_close(&c.artery);
	return 0;
}
