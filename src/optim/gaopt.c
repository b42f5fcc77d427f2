/* gaopt: optimise the inputs of any program. */
#include "base/progress.h"
#include "evaluator/sieve.h"
#include "par/ranks.h"
#include "par/stop.h"
#include "problem/declare.h"
#include "run/chart.h"
#include "run/dispatch.h"
#include "run/options.h"
#include "run/rows.h"

/* Up to this many slots, a synchronous run does not depend on how many there are. */
enum { LEAST_BATCH = 8 };

static struct error e;

static void must(int status)
{
	if (status < 0)
		cli_die(&e);
}

static struct output *open_result(const char *path)
{
	struct output *output = output_open(path, OUTPUT_TEXT, &e);

	must(output ? 0 : -1);
	return output;
}

static void open_log(const struct options *o, struct dispatch *d)
{
	struct buffer description = { 0 };

	evaluator_describe(d->evaluator, &description);
	must(logbook_open(d->log, o->log, &o->problem, description.data, &e));
	buffer_free(&description);
	if (evaluator_needs_folders(d->evaluator))
		must(workspace_open(&d->evaluator->workspace, o->evaluator.copy, d->log->is_file ? o->log : NULL, &e));
}

static void plan_course(const struct options *o, method_maker *make, struct dispatch *d)
{
	size_t slots = (size_t)executor_slots(d->executor);
	size_t width = o->batch ? (size_t)o->batch : o->sync ? MAX(slots, LEAST_BATCH) : slots;
	struct search_settings settings = { &o->problem, (uint64_t)o->seed,     0,
					    width,       (size_t)o->population, (size_t)o->budget };
	struct method *method = o->islands > 1 ? islands_create(&settings, make, (size_t)o->islands) : make(&settings);
	struct course *c = d->course;

	if (o->sync)
		d->batch = method->generation && !o->batch ? method->generation : width;
	else
		d->batch = slots == 1;
	campaign_init(&c->campaign, &settings, method);
	if (o->start)
		must(points_read(&o->problem, o->start, &c->campaign.starts, &e));
	c->budget = (size_t)o->budget;
	c->stagnation = (size_t)o->stagnation;
	c->target = problem_signed(&o->problem, 0, o->target);
	course_begin(c);
}

static void summarise(const struct dispatch *d, double wall_s)
{
	const struct course *c = d->course;
	const char *spent = c->campaign.results.count >= c->budget ? "the budget" : "running out of new points";
	struct buffer line = { 0 };

	buffer_printf(&line, "%zu evaluations", c->campaign.results.count);
	if (c->campaign.results.count > d->evaluated)
		buffer_printf(&line, ", %zu from the log", c->campaign.results.count - d->evaluated);
	if (c->failures)
		buffer_printf(&line, ", %zu failed", c->failures);
	if (c->campaign.filter.test)
		buffer_printf(&line, ", %zu filter calls", c->campaign.filter_calls);
	if (d->evaluated)
		buffer_printf(&line, ", slots %.0f%% busy", 100 * d->busy_s / wall_s / executor_slots(d->executor));
	cli_note("%s; stopped by %s", line.data, d->interruption ? d->interruption : c->ending ? c->ending : spent);
	buffer_free(&line);
}

static void report(const struct problem *problem, struct dispatch *d, struct output *table, struct output *plot)
{
	struct points answer = { 0 };
	struct buffer header = { 0 };

	course_answer(d->course, &answer);
	if (!answer.count)
		cli_fail("no evaluation has given a result");
	rows_header(problem, &header);
	fputs(header.data, table->file);
	for (size_t k = 0; k < answer.count; k++)
		row_write(problem, answer.at[k], table->file);
	must(output_commit(table, &e));
	if (plot) {
		chart_write(plot->file, problem, &d->course->campaign.results, &answer);
		must(output_commit(plot, &e));
	}
	if (evaluator_needs_folders(d->evaluator)) {
		must(workspace_close(&d->evaluator->workspace, &answer, &e));
		cli_note("the files of the best are in %s", d->evaluator->workspace.root);
	}
	if (!point_feasible(answer.at[0]))
		cli_fail("no point met the constraints; the result is the one that came nearest");
}

static void optimise(const struct options *o, method_maker *make, struct dispatch *d,
		     const struct executor_options *slots)
{
	const char *filter = o->filter ? o->filter : o->filter_worker;
	struct sieve sieve = { 0 };

	d->executor = relay_chosen(&o->relay) ? executor_open_relay(&o->relay, slots, &e) : executor_open(slots, &e);
	must(d->executor ? 0 : -1);
	plan_course(o, make, d);
	open_log(o, d);
	struct output *table = open_result(o->output), *plot = o->plot ? open_result(o->plot) : NULL;

	if (filter) {
		must(sieve_open(&sieve, &o->problem, filter, !o->filter, o->timeout_s, &e));
		d->course->campaign.filter = sieve_filter(&sieve);
	}
	stats_phase("replay");
	must(course_replay(d->course, &d->log->earlier, d->batch, &e));
	double start_s = clock_s();

	stop_catch();
	must(dispatch_run(d, &e));
	stats_phase("search");
	stats_work((double)d->evaluated, "evaluations");
	summarise(d, clock_s() - start_s);
	stats_phase("finish");
	sieve_close(&sieve);
	executor_close(d->executor);
	must(logbook_close(d->log, &e));
	report(&o->problem, d, table, plot);
}

int main(int argc, char **argv)
{
	struct options o;
	struct evaluator evaluator;
	struct course course = { 0 };
	struct logbook log;

	ranks_start(&argc, &argv);
	options_parse(&o, argc, argv);
	must(evaluator_load(&evaluator, &o.evaluator, &o.problem, &e));
	if (rows_check_names(&o.problem, &e) < 0)
		cli_usage("%s", e.text);
	method_maker *make = options_method(&o);
	struct executor_options slots = { .slots = (int)o.slots, .gpus = o.gpus, .timeout_s = o.timeout_s };
	struct dispatch d = { &course, &evaluator, .log = &log, .tries = (int)o.tries };

	d.deadline_s = o.time_s > 0 ? clock_s() + o.time_s : INFINITY;
	evaluator_configure(&evaluator, &slots);
	if (rank_self() > 0) {
		stop_catch();
		must(executor_serve(&slots, &e));
	} else {
		optimise(&o, make, &d, &slots);
	}
	return cli_finish_with(stop_requested() ? 1 : 0);
}
