#include "estimate/estimate.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/progress.h"
#include "base/text.h"
#include "estimate/surface.h"
#include "math/random.h"
#include "task/joblog.h"
#include "task/sweep.h"

#define MIN_SAMPLES 4
#define LOG_RESOLUTION_S 0.001
#define BYTES_PER_TASK 64

struct timing {
	uint64_t seq;
	double seconds;
	char *command;
};

struct estimation {
	const struct sample_run *run;
	ARRAY(struct timing) timings;
	uint64_t last_seq;
	struct sweep *grid, *sample;
	struct surface surface;
	double *value[SURFACE_MAX_AXES]; /* by axis and position: the number there, or the position if it is a name */
};

static int read_timings(struct estimation *estimation, struct estimate_report *report, struct error *e)
{
	struct joblog *log = joblog_open(estimation->run->log, e);
	struct joblog_entry entry;
	int more;

	if (!log)
		return -1;
	while ((more = joblog_next(log, &entry, e)) > 0) {
		if (entry.seq > estimation->last_seq)
			estimation->last_seq = entry.seq;
		if (entry.status || entry.signal)
			report->failed++;
		else
			PUSH(&estimation->timings,
			     (struct timing){ entry.seq, entry.seconds, alloc_text(entry.command) });
	}
	joblog_close(log);
	if (more == 0 && estimation->timings.count < MIN_SAMPLES)
		return error_set(e, "%s: %zu tasks succeeded; an estimate needs at least %d", estimation->run->log,
				 estimation->timings.count, MIN_SAMPLES);
	return more;
}

/* Whether the command has the value, other than as a part of a longer number.  Quoting may have changed odd names. */
static bool mentions(const char *command, const char *value)
{
	size_t length = strlen(value);

	if (strpbrk(value, "'\\") || length == 0)
		return true;
	for (const char *at = command; (at = strstr(at, value)); at++)
		if ((at == command || !isdigit((unsigned char)at[-1])) && !isdigit((unsigned char)at[length]))
			return true;
	return false;
}

static int check_commands(const struct estimation *estimation, const struct sweep *sample, struct error *e)
{
	for (size_t i = 0; i < estimation->timings.count; i++) {
		const struct timing *timing = &estimation->timings.items[i];

		if (timing->seq > sweep_point_count(sample))
			return error_set(e, "there is no task %" PRIu64, timing->seq);
		for (size_t axis = 0; axis < sweep_axis_count(sample); axis++) {
			char text[SWEEP_TEXT_SIZE];
			const char *value =
				sweep_value(sample, axis, sweep_position(sample, timing->seq - 1, axis), text);

			if (!mentions(timing->command, value))
				return error_set(e, "task %" PRIu64 " should have %s=%s, but ran \"%.100s\"",
						 timing->seq, sweep_names(sample)[axis], value, timing->command);
		}
	}
	return 0;
}

/* The log has no column of values, so the sample is drawn again and checked against the commands. */
static int redraw_sample(struct estimation *estimation, struct error *e)
{
	const struct sample_run *run = estimation->run;
	uint64_t samples = run->samples ? run->samples : estimation->last_seq;

	if (!run->samples && check_commands(estimation, estimation->grid, e) == 0)
		samples = 0;
	estimation->sample = sweep_parse(run->axes->items, run->axes->count, samples, run->seed, e);
	if (!estimation->sample)
		return -1;
	if (check_commands(estimation, estimation->sample, e) < 0)
		return error_prefix(e, "%s: give the --sweep, --sample and --seed options of the run that wrote it",
				    run->log);
	return 0;
}

static double *describe_axis(const struct sweep *grid, size_t axis, struct surface_axis *description)
{
	uint64_t size = sweep_axis_size(grid, axis);
	double *value = NEW(double, size);

	*description = (struct surface_axis){ .min = INFINITY, .max = -INFINITY };
	for (uint64_t position = 0; position < size && !description->named; position++) {
		char text[SWEEP_TEXT_SIZE];

		description->named = !parse_real(sweep_value(grid, axis, position, text), &value[position]);
		description->min = fmin(description->min, value[position]);
		description->max = fmax(description->max, value[position]);
	}
	for (uint64_t position = 0; position < size && description->named; position++)
		value[position] = (double)position;
	return value;
}

static void locate(const struct estimation *estimation, const struct sweep *sweep, uint64_t task, double *point)
{
	for (size_t axis = 0; axis < estimation->surface.axes; axis++)
		point[axis] = estimation->value[axis][sweep_position(sweep, task, axis)];
}

static int rising(const void *left, const void *right)
{
	double a = *(const double *)left, b = *(const double *)right;

	return (a > b) - (a < b);
}

/* Fits the logarithm of the time: costs span decades, and an estimate must not fall below zero. */
static void fit_surface(struct estimation *estimation, struct estimate_report *report)
{
	struct surface *surface = &estimation->surface;
	struct timing *timing = estimation->timings.items;
	struct random random = random_stream(estimation->run->seed, 0);
	size_t count =
		estimation->timings.count < SURFACE_MAX_SAMPLES ? estimation->timings.count : SURFACE_MAX_SAMPLES;
	double *point = NEW(double, count * surface->axes), log_seconds[SURFACE_MAX_SAMPLES],
	       error[SURFACE_MAX_SAMPLES];

	random_shuffle(&random, timing, estimation->timings.count, sizeof *timing);
	for (size_t i = 0; i < count; i++) {
		locate(estimation, estimation->sample, timing[i].seq - 1, &point[i * surface->axes]);
		log_seconds[i] = log(fmax(timing[i].seconds, LOG_RESOLUTION_S / 2));
	}
	surface->samples = count;
	surface_fit(surface, point, log_seconds, error);
	for (size_t i = 0; i < count; i++)
		error[i] = fabs(expm1(error[i]));
	qsort(error, count, sizeof *error, rising);
	report->used = count;
	report->median_error = error[count / 2];
	report->worst_error = error[count - 1];
	free(point);
}

static void predict_all(const struct estimation *estimation, cost_list *seconds)
{
	uint64_t tasks = sweep_point_count(estimation->grid);

	progress_start("estimating", (double)tasks);
	RESERVE(seconds, tasks);
	for (uint64_t task = 0; task < tasks; task++) {
		double point[SURFACE_MAX_AXES];

		locate(estimation, estimation->grid, task, point);
		PUSH(seconds, exp(surface_at(&estimation->surface, point)));
		if (task % 4096 == 4095)
			progress_add(4096);
	}
	progress_end();
}

static int estimate(struct estimation *estimation, cost_list *seconds, struct estimate_report *report, struct error *e)
{
	const text_list *axes = estimation->run->axes;

	if (axes->count > SURFACE_MAX_AXES)
		return error_set(e, "%zu axes: the limit is %d", axes->count, SURFACE_MAX_AXES);
	estimation->grid = sweep_parse(axes->items, axes->count, 0, 0, e);
	if (!estimation->grid ||
	    memory_check(BYTES_PER_TASK * (double)sweep_point_count(estimation->grid), "grouping this sweep", e) < 0 ||
	    read_timings(estimation, report, e) < 0 || redraw_sample(estimation, e) < 0)
		return -1;
	estimation->surface.axes = axes->count;
	for (size_t axis = 0; axis < axes->count; axis++)
		estimation->value[axis] = describe_axis(estimation->grid, axis, &estimation->surface.axis[axis]);
	fit_surface(estimation, report);
	predict_all(estimation, seconds);
	return 0;
}

int estimate_costs(const struct sample_run *run, cost_list *seconds, struct estimate_report *report, struct error *e)
{
	struct estimation estimation = { .run = run };

	*report = (struct estimate_report){ 0 };

	int status = estimate(&estimation, seconds, report, e);

	for (size_t i = 0; i < estimation.timings.count; i++)
		free(estimation.timings.items[i].command);
	for (size_t axis = 0; axis < estimation.surface.axes; axis++)
		free(estimation.value[axis]);
	free(estimation.timings.items);
	surface_free(&estimation.surface);
	if (estimation.grid)
		sweep_free(estimation.grid);
	if (estimation.sample)
		sweep_free(estimation.sample);
	return status;
}
