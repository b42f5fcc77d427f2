#include "pace/pacing.h"
#include "base/text.h"
#include <inttypes.h>
#include <stdlib.h>

enum { FLUSH_BYTES = 1 << 14 };

static int64_t steps_in(const struct pacing *p, double ms)
{
	return llround(ms / p->dt_ms);
}

int64_t pacing_onset(const struct pacing *p, int64_t beat)
{
	return steps_in(p, p->protocol.start_ms + (double)beat * p->protocol.bcl_ms);
}

/* The last beat to have begun by that step, or -1. */
static int64_t beat_at(const struct pacing *p, int64_t step)
{
	int64_t beat =
		(int64_t)fmax(-1, floor((((double)step + 1) * p->dt_ms - p->protocol.start_ms) / p->protocol.bcl_ms));

	return beat >= 0 && pacing_onset(p, beat) > step ? beat - 1 : beat;
}

/* The step at which the present stimulus ends; not after `step` if none is on. */
static int64_t pulse_end(const struct pacing *p, int64_t step)
{
	int64_t beat = beat_at(p, step);

	return beat < 0 || beat >= p->beats ? step : pacing_onset(p, beat) + steps_in(p, p->protocol.pulse_ms);
}

void pacing_advance(const struct pacing *p, struct batch *b, int64_t step)
{
	while (b->step < step) {
		bool on = pulse_end(p, b->step) > b->step;
		int64_t edge = on ? pulse_end(p, b->step) : pacing_onset(p, beat_at(p, b->step) + 1);

		batch_advance(b, (edge < step ? edge : step) - b->step, on);
	}
}

static int blown_up(const struct batch *b, const struct rows *rows, double step, struct error *e)
{
	error_set(e, "V is not finite at %.6g ms; try a smaller --dt", step * b->dt_ms);
	return rows && rows->label ? error_prefix(e, "cell %s", rows->label) : -1;
}

struct biomarkers *pacing_end_beat(struct batch *b, const struct rows *rows, struct error *e)
{
	const struct cell_model *model = b->cell->model;
	int64_t began = b->beat_step;
	struct biomarkers *results = alloc_copy(batch_next_beat(b), b->count, sizeof *results);
	int status = b->cell->gpu_kernel ? device_check(e) : 0;

	for (size_t i = 0; i < b->count && status == 0; i++) {
		struct biomarkers *r = &results[i];

		if (!isnan(r->failure))
			status = blown_up(b, rows ? &rows[i] : NULL, (double)began + r->failure, e);
		r->rest = cell_to_mv(model, r->rest);
		r->peak = cell_to_mv(model, r->peak);
		r->steepest *= model->mv_per_unit / b->dt_ms;
		r->duration[0] *= b->dt_ms;
		r->duration[1] *= b->dt_ms;
		r->fall *= b->dt_ms;
	}
	if (status == 0)
		return results;
	free(results);
	return NULL;
}

void pacing_heading(const struct pacing *p, FILE *file)
{
	fputs(p->report == REPORT_TRACE ? "t\tV" : "beat\trest\tpeak\tdvdt_max\tapd50\tapd90", file);
	for (size_t i = 0; i < p->recorded.count; i++)
		fprintf(file, "\t%s", p->cell->model->variables[p->recorded.items[i]].name);
	fputc('\n', file);
}

static void start_row(struct rows *rows)
{
	if (rows->file && rows->text.size > FLUSH_BYTES) {
		fwrite(rows->text.data, 1, rows->text.size, rows->file);
		buffer_clear(&rows->text);
	}
	if (rows->label)
		buffer_printf(&rows->text, "%s\t", rows->label);
}

static void put_recorded(const struct pacing *p, const struct batch *b, size_t index, struct buffer *text)
{
	const struct cell_model *model = p->cell->model;
	int real_bytes = p->cell->kernel->real_bytes, value_count = cell_value_count(model);
	double *results = NULL, *values = batch_values(b, index);
	double stimulus = pulse_end(p, b->step) > b->step ? real_at(b->stimulus.host, real_bytes, index) : 0;

	for (size_t i = 0; i < p->recorded.count; i++) {
		int variable = p->recorded.items[i];

		if (variable >= value_count && !results) {
			results = NEW(double, model->output_count + 2 * model->state_count);
			model->observe(values, (double)b->step * p->dt_ms, stimulus, results);
		}
		buffer_printf(text, "\t%.*g", real_bytes == sizeof(float) ? 7 : 12,
			      variable < value_count ? values[variable] : results[variable - value_count]);
	}
	free(results);
}

static int put_samples(const struct pacing *p, struct batch *b, struct rows *rows, struct error *e)
{
	const struct cell_model *model = p->cell->model;

	batch_fetch(b);
	for (size_t i = 0; i < b->count; i++) {
		double mv = cell_to_mv(model, batch_values(b, i)[model->voltage]);

		if (!isfinite(mv))
			return blown_up(b, &rows[i], (double)b->step, e);
		start_row(&rows[i]);
		buffer_printf(&rows[i].text, "%.12g\t%.*g", (double)b->step * p->dt_ms,
			      p->cell->kernel->real_bytes == sizeof(float) ? 7 : 12, mv);
		put_recorded(p, b, i, &rows[i].text);
		buffer_putc(&rows[i].text, '\n');
	}
	return 0;
}

/* Through the steps before `end`, or up to and including it. */
static int trace_until(const struct pacing *p, struct batch *b, struct rows *rows, int64_t end, bool inclusive,
		       struct error *e)
{
	int64_t every = (int64_t)fmax(1, (double)steps_in(p, p->sample_ms));

	for (int64_t step = (b->step + every - 1) / every * every; step < end + inclusive; step += every) {
		pacing_advance(p, b, step);
		if (put_samples(p, b, rows, e) < 0)
			return -1;
	}
	return 0;
}

int pacing_run(const struct pacing *p, struct batch *b, struct rows *rows, struct error *e)
{
	/* Beat 0 is the time before the first stimulus. */
	for (int64_t beat = 0; beat <= p->beats; beat++) {
		bool shown = beat > p->skipped_beats || !p->skipped_beats;

		if (shown && p->report == REPORT_TRACE &&
		    trace_until(p, b, rows, pacing_onset(p, beat), beat == p->beats, e) < 0)
			return -1;
		pacing_advance(p, b, pacing_onset(p, beat));

		struct biomarkers *results = pacing_end_beat(b, rows, e);

		if (!results)
			return -1;
		for (size_t i = 0; i < b->count && shown && beat > 0 && p->report == REPORT_BIOMARKERS; i++) {
			const struct biomarkers *r = &results[i];

			start_row(&rows[i]);
			buffer_printf(&rows[i].text, "%" PRId64 "\t%.6g\t%.6g\t%.6g\t%.3f\t%.3f\n", beat, r->rest,
				      r->peak, r->steepest, fabs(r->duration[0]), fabs(r->duration[1]));
		}
		free(results);
	}
	return 0;
}

struct batch *pacing_single(const struct pacing *p, struct error *e)
{
	struct batch *b = batch_new(p->cell, p->dt_ms, 1, e);

	if (b && batch_add(b, p->changes, p->protocol.level, p->level_in_a_per_f, e) == 0 && batch_ready(b, e) == 0)
		return b;
	batch_free(b);
	return NULL;
}
