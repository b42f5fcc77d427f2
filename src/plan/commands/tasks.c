/* split and group: work that does not communicate. */
#include <stdlib.h>
#include <string.h>

#include "base/progress.h"
#include "base/text.h"
#include "commands/command.h"
#include "draw/charts.h"
#include "estimate/estimate.h"
#include "sched/group.h"
#include "sched/ranges.h"
#include "sched/split.h"

#define TWO_TO_THE_63 "9223372036854775808" /* the one count that is no int64_t */

static char *put_count(char *at, uint64_t count, char after)
{
	at = count < SPLIT_MAX_ITEMS ? format_integer(at, (int64_t)count) : stpcpy(at, TWO_TO_THE_63);
	*at = after;
	return at + 1;
}

static void report_times(const struct request *request, const char *title, const double *time, double even,
			 double bound, bool optimal)
{
	double makespan = 0;

	for (size_t rank = 0; rank < request->roster.workers.count; rank++)
		makespan = fmax(makespan, time[rank]);
	report_plan(makespan, bound, imbalance_of(makespan, even), optimal);
	if (request->svg)
		draw_bars(request->svg,
			  &(struct bar_chart){
				  .title = title, .roster = &request->roster, .compute_time = time, .bound = bound });
}

/* Twelve digits, and a line end.  With a million workers printf would take longer than the split. */
static char *put_time(char *at, double time)
{
	if (!(time >= 1e-3 && time < 1e12))
		return at + sprintf(at, "%.12g\n", time);

	int decimals = 11 - (int)floor(log10(time));

	for (at = format_fixed(at, time, decimals); decimals > 0 && at[-1] == '0'; decimals--)
		at--;
	at -= at[-1] == '.';
	*at = '\n';
	return at + 1;
}

static void write_chunks(FILE *out, const uint64_t *count, const double *time, size_t workers)
{
	char line[4 * NUMBER_TEXT_SIZE];
	uint64_t offset = 0;

	fputs("rank\toffset\tcount\ttime\n", out);
	for (size_t rank = 0; rank < workers; offset += count[rank++]) {
		char *end = put_count(put_count(put_count(line, rank, '\t'), offset, '\t'), count[rank], '\t');

		fwrite_unlocked(line, 1, put_time(end, time[rank]) - line, out);
	}
}

static uint64_t parse_items(const char *text)
{
	int64_t items;

	if (strcmp(text, TWO_TO_THE_63) == 0)
		return SPLIT_MAX_ITEMS;
	if (!parse_integer(text, &items) || items < 0)
		cli_usage("the number of items must be a whole number from 0 to 2^63, not \"%s\"", text);
	return (uint64_t)items;
}

int command_split(const struct request *request, struct error *e)
{
	const struct workers *workers = &request->roster.workers;
	uint64_t items = parse_items(request->operands[0]), *count = NEW(uint64_t, workers->count);
	double *time = NEW(double, workers->count);

	stats_phase("plan");

	int status = split_items(items, workers, count, e);

	if (status == 0) {
		double even = (double)workers_fill_time(workers, items, 1);

		stats_work((double)workers->count, "workers");
		stats_phase("write");
		for (size_t rank = 0; rank < workers->count; rank++)
			time[rank] = (double)count[rank] / worker_speed(workers, rank);
		write_chunks(request->out, count, time, workers->count);
		report_times(request, "Equal items, split", time, even, even, true);
	}
	free(count);
	free(time);
	return status;
}

static int estimate(const struct request *request, cost_list *costs, struct error *e)
{
	const struct sample_run run = { request->fit, &request->sweeps, request->samples, request->seed };
	struct estimate_report report;

	stats_phase("estimate");
	if (estimate_costs(&run, costs, &report, e) < 0)
		return -1;
	if (report.failed > 0)
		cli_note("%s: left out %zu that failed", request->fit, report.failed);
	cli_note("estimated %zu costs from %zu samples; cross-validated error: median %.1f%%, worst %.1f%%",
		 costs->count, report.used, 100 * report.median_error, 100 * report.worst_error);
	return 0;
}

static bool group_contiguously(const cost_list *costs, const struct workers *workers, int32_t *rank_of)
{
	size_t *first = NEW(size_t, workers->count + 1);

	ranges_cut(costs->count, costs->items, workers, first);
	for (size_t rank = 0; rank < workers->count; rank++)
		for (size_t task = first[rank]; task < first[rank + 1]; task++)
			rank_of[task] = (int32_t)rank;
	free(first);
	return true;
}

static void plan_groups(const struct request *request, const cost_list *costs)
{
	const struct workers *workers = &request->roster.workers;
	int32_t *rank_of = NEW(int32_t, costs->count);
	double *time = NEW(double, workers->count), longest = 0;
	double even = group_even_time(costs->count, costs->items, workers);
	bool optimal = request->contiguous ? group_contiguously(costs, workers, rank_of)
					   : group_tasks(costs->count, costs->items, workers, rank_of);

	stats_work((double)costs->count, "tasks");
	stats_phase("write");
	fputs("task\trank\n", request->out);
	for (size_t task = 0; task < costs->count; task++) {
		char line[2 * NUMBER_TEXT_SIZE], *end = put_count(put_count(line, task + 1, '\t'), rank_of[task], '\n');

		fwrite_unlocked(line, 1, end - line, request->out);
		time[rank_of[task]] += costs->items[task];
		longest = fmax(longest, costs->items[task]);
	}
	for (size_t rank = 0; rank < workers->count; rank++)
		time[rank] /= worker_speed(workers, rank);
	report_times(request, "Tasks, grouped by cost", time, even, fmax(even, longest / workers_top_speed(workers)),
		     optimal);
	free(rank_of);
	free(time);
}

int command_group(const struct request *request, struct error *e)
{
	cost_list costs = { 0 };
	int status = request->fit ? estimate(request, &costs, e) : costs_read(&costs, request->operands[0], e);

	if (status == 0)
		status = split_check_room(costs.count, "tasks", &request->roster.workers, e);
	stats_phase("plan");
	if (status == 0)
		plan_groups(request, &costs);
	free(costs.items);
	return status;
}
