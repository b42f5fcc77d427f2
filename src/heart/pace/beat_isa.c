#include "cell/module.h"
#include "pace/beat.h"
#include <stdbool.h>

/* Of one block's samples.  The sum is there to catch a NaN. */
struct extremes {
	double low[CELL_BLOCK], high[CELL_BLOCK], steepest[CELL_BLOCK], last[CELL_BLOCK], sum[CELL_BLOCK];
};

KERNEL void find_extremes(struct extremes *x, const struct samples *samples, size_t first, int real_bytes)
{
	for (int i = 0; i < samples->steps; i++) {
#pragma omp simd
		for (int lane = 0; lane < CELL_BLOCK; lane++) {
			double v = real_at(samples->v, real_bytes, i * samples->stride + first + lane);

			x->low[lane] = at_most(x->low[lane], v);
			x->high[lane] = at_least(x->high[lane], v);
			x->steepest[lane] = at_least(x->steepest[lane], v - x->last[lane]);
			x->sum[lane] += v;
			x->last[lane] = v;
		}
	}
}

static bool is_eventful(const struct beat *beat, const struct extremes *x, size_t lane)
{
	bool eventful = !isfinite(x->sum[lane]) || x->high[lane] > beat->peak || x->steepest[lane] > beat->steepest;

	for (int which = 0; which < BEAT_DURATIONS; which++)
		eventful |= x->low[lane] < beat_level(beat, which) && x->high[lane] >= beat_level(beat, which);
	return eventful;
}

/* Most stretches hold no peak and no crossing, which a pass over whole vectors shows. */
static void follow(struct beat_record *beats, size_t count, const struct samples *samples)
{
	for (size_t first = 0; first < count; first += CELL_BLOCK) {
		size_t lanes = count - first < CELL_BLOCK ? count - first : CELL_BLOCK;
		struct extremes x = { 0 };

		for (size_t lane = 0; lane < lanes; lane++) {
			x.low[lane] = x.high[lane] = x.last[lane] = beats[first + lane].beat.last;
			x.steepest[lane] = -INFINITY;
		}
		if (samples->real_bytes == sizeof(float))
			find_extremes(&x, samples, first, sizeof(float));
		else
			find_extremes(&x, samples, first, sizeof(double));
		for (size_t lane = 0; lane < lanes; lane++) {
			if (is_eventful(&beats[first + lane].beat, &x, lane))
				beat_follow(&beats[first + lane], samples, first + lane);
			beats[first + lane].beat.last = x.last[lane];
		}
	}
}

static void start(struct beat_record *beats, size_t count, const struct samples *samples)
{
	for (size_t i = 0; i < count; i++)
		beat_start(&beats[i], real_at(samples->v, samples->real_bytes, i));
}

static void finish(const struct beat_record *beats, size_t count, struct biomarkers *results)
{
	for (size_t i = 0; i < count; i++)
		beat_finish(&beats[i].beat, &results[i]);
}

const struct beat_functions ISA_NAME(beat_functions) = { start, follow, finish };
