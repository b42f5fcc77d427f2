#include "pace/restitution.h"
#include "pace/population.h"
#include <stdlib.h>

/* An S2 whose APD50 is a smaller share of the S1 beat has only charged the membrane. */
#define LEAST_CAPTURED_SHARE 0.05

static double interval_ms(const struct intervals *intervals, size_t i)
{
	return intervals->shortest_ms + (double)i * intervals->step_ms;
}

/* The S1 cell's state at each interval becomes a member's initial state.  Returns when it repolarised, or -1. */
static double run_s1(const struct pacing *p, const struct intervals *intervals, struct batch *b, struct population *s2,
		     struct error *e)
{
	const struct cell_model *model = p->cell->model;
	struct cell_change *changes = alloc_copy(p->changes, cell_value_count(model), sizeof *changes);
	int64_t onset = pacing_onset(p, p->beats - 1);
	struct pacing earlier = *p;

	earlier.beats--;
	earlier.report = REPORT_NOTHING;

	int status = pacing_run(&earlier, b, NULL, e);

	for (size_t i = 0; status == 0 && interval_ms(intervals, i) <= intervals->longest_ms * (1 + 1e-12); i++) {
		pacing_advance(p, b, onset + llround(interval_ms(intervals, i) / p->dt_ms));
		batch_fetch(b);
		for (int k = 0; k < model->state_count; k++)
			changes[k] = (struct cell_change){ batch_values(b, 0)[k], 1 };
		population_add(s2, p, alloc_printf("%.10g", interval_ms(intervals, i)), changes);
	}
	free(changes);

	struct biomarkers *s1 = status < 0 ? NULL : pacing_end_beat(b, NULL, e);
	double repolarised_ms = s1 ? s1->fall : -1;

	free(s1);
	return isnan(repolarised_ms) ? error_set(e, "the last S1 beat has not repolarised by the longest S2 interval")
				     : repolarised_ms;
}

static void put_row(FILE *file, double s2_ms, double repolarised_ms, const struct biomarkers *beat)
{
	if (!(beat->duration[0] < LEAST_CAPTURED_SHARE * repolarised_ms))
		fprintf(file, "%.10g\t%.3f\t%.6g\t%.6g\t%.3f\t%.3f\n", s2_ms, s2_ms - repolarised_ms, beat->peak,
			beat->steepest, fabs(beat->duration[0]), fabs(beat->duration[1]));
}

static int run_s2(const struct pacing *s1, const struct intervals *intervals, const struct population *s2,
		  double repolarised_ms, FILE *file, struct error *e)
{
	struct pacing p = *s1;
	struct batch *b = batch_new(p.cell, p.dt_ms, p.cell->gpu_kernel ? s2->members.count : CELL_BLOCK, e);
	struct biomarkers *results = NULL;
	size_t first = 0;

	p.protocol.start_ms = 0;
	p.beats = 1;
	while (interval_ms(intervals, first) <= repolarised_ms)
		first++;
	for (; b && first < s2->members.count; first += b->count) {
		if (population_load(s2, &p, b, first, s2->members.count, e) < 0)
			break;
		pacing_advance(&p, b, llround(fmax(p.protocol.bcl_ms, 2 * repolarised_ms) / p.dt_ms));
		if (!(results = pacing_end_beat(b, NULL, e)))
			break;
		for (size_t i = 0; i < b->count; i++)
			put_row(file, interval_ms(intervals, first + i), repolarised_ms, &results[i]);
		free(results);
	}
	batch_free(b);
	return b && first >= s2->members.count ? 0 : -1;
}

int restitution_run(const struct pacing *p, const struct intervals *intervals, FILE *file, struct error *e)
{
	struct population s2 = { 0 };
	struct batch *b = pacing_single(p, e);
	double repolarised_ms = b ? run_s1(p, intervals, b, &s2, e) : -1;

	batch_free(b);
	if (repolarised_ms >= 0)
		fputs("interval\tdi\tpeak\tdvdt_max\tapd50\tapd90\n", file);

	int status = repolarised_ms < 0 ? -1 : run_s2(p, intervals, &s2, repolarised_ms, file, e);

	population_free(&s2);
	return status;
}
