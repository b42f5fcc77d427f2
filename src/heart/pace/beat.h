/* A beat's biomarkers, gathered as its samples pass, on a CPU or a GPU.  Times are in steps from the stimulus. */
#pragma once
#include "cell/reals.h"
#include "par/device.h"
#include "par/isa.h"

enum { BEAT_LEVELS = 256, BEAT_DURATIONS = 2 };

struct beat {
	double rest, peak, steepest, last; /* in the unit of V, as stored */
	double fall[BEAT_DURATIONS];       /* the last downward crossing of each level; NaN while V is above it */
	double failure;                    /* when V first was not finite, or NaN */

	/* The levels of the upstroke depend on a peak still to come, so its passage through many is kept. */
	double spacing;
	int passed;
	float *passage; /* BEAT_LEVELS of them */
};

/* With its levels apart, a GPU thread can hold a beat in registers. */
struct beat_record {
	struct beat beat;
	float passage[BEAT_LEVELS];
};

/* Of APD50 and APD90. */
KERNEL double beat_level(const struct beat *beat, int which)
{
	return beat->peak - (which ? 0.9 : 0.5) * (beat->peak - beat->rest);
}

KERNEL void beat_start(struct beat_record *record, double v)
{
	struct beat *beat = &record->beat;

	beat->passage = record->passage;
	beat->rest = beat->peak = beat->last = v;
	beat->steepest = -INFINITY;
	beat->fall[0] = beat->fall[1] = beat->failure = NAN;
	beat->spacing = 0x1p-16;
	beat->passed = 1;
	beat->passage[0] = 0;
}

/* From the last sample to a new peak. */
KERNEL void beat_rise(struct beat *beat, double v, double step)
{
	while (v - beat->rest >= BEAT_LEVELS * beat->spacing) {
		beat->spacing *= 2;
		beat->passed = (beat->passed + 1) / 2;
		for (int i = 0; i < beat->passed; i++)
			beat->passage[i] = beat->passage[2 * i];
	}
	for (double level; (level = beat->rest + beat->passed * beat->spacing) <= v && beat->passed < BEAT_LEVELS;)
		beat->passage[beat->passed++] = (float)(step + (level - beat->last) / (v - beat->last));
	beat->peak = v;
}

/* V after each of some steps, one row of `stride` cells for each. */
struct samples {
	const void *v;
	int real_bytes, steps;
	size_t stride;
	double first_step;
};

KERNEL void beat_follow(struct beat_record *record, const struct samples *samples, size_t cell)
{
	struct beat held = record->beat, *beat = &held;

	for (int i = 0; i < samples->steps && isnan(beat->failure); i++) {
		double v = real_at(samples->v, samples->real_bytes, i * samples->stride + cell);
		double step = samples->first_step + i;

		if (!isfinite(v)) {
			beat->failure = step + 1;
			break;
		}
		if (!isnan(beat->fall[1]) && v - beat->peak < beat->peak - beat->rest) {
			beat->last = v; /* the action potential is over, unless it was a mere ripple */
			continue;
		}
		if (v > beat->peak)
			beat_rise(beat, v, step);
		if (v - beat->last > beat->steepest)
			beat->steepest = v - beat->last;
		for (int which = 0; which < BEAT_DURATIONS; which++) {
			double level = beat_level(beat, which);

			if (v >= level)
				beat->fall[which] = NAN;
			else if (beat->last >= level)
				beat->fall[which] = step + (beat->last - level) / (beat->last - v);
		}
		beat->last = v;
	}
	record->beat = held;
}

KERNEL double beat_duration(const struct beat *beat, int which)
{
	double position = (beat_level(beat, which) - beat->rest) / beat->spacing;
	int below = (int)position;

	if (below + 1 >= beat->passed)
		return NAN;
	return beat->fall[which] -
	       (beat->passage[below] + (position - below) * (beat->passage[below + 1] - beat->passage[below]));
}

/* What is kept of a finished beat. */
struct biomarkers {
	double rest, peak, steepest, duration[BEAT_DURATIONS], fall, failure;
};

KERNEL void beat_finish(const struct beat *beat, struct biomarkers *result)
{
	result->rest = beat->rest;
	result->peak = beat->peak;
	result->steepest = beat->steepest;
	for (int which = 0; which < BEAT_DURATIONS; which++)
		result->duration[which] = beat_duration(beat, which);
	result->fall = beat->fall[1];
	result->failure = beat->failure;
}

/* Each for `count` cells; start takes the first row of its samples. */
struct beat_functions {
	void (*start)(struct beat_record *, size_t count, const struct samples *);
	void (*follow)(struct beat_record *, size_t count, const struct samples *);
	void (*finish)(const struct beat_record *, size_t count, struct biomarkers *);
};

ISA_DECLARE(struct beat_functions, beat_functions);
GPU_DECLARE(struct beat_functions, beat_functions);
