/*
 * Huxley's (1957) cross-bridge model: the data that its kernels work on, for C and CUDA.
 *
 * Extensions x are in reaches: the width of the zone in which bridges attach, which is h for Huxley's own rates.
 */
#pragma once
#include "par/device.h"
#include "par/isa.h"
#include <stdint.h>

enum {
	HUXLEY_STRIP_SLOTS = 168, /* makes a state 2 kB */
	HUXLEY_MAX_SEGMENTS = 258,
	HUXLEY_MAX_CUTS = 24,
	HUXLEY_MAX_OVERLAP_POINTS = 256,
};

/*
 * The attached fraction n(x), on strips that are fixed to the sliding filament, so that their edges are
 * characteristics. Across strip i, which lies between edge[i] + slid and edge[i + 1] + slid, n runs linearly from mean
 * - tilt to mean + tilt.  The first and last strips are empty and endless.  A count of 0 is a model that has not yet
 * started.
 */
struct huxley_state {
	double stretch, slid;
	int32_t count, cuts_since_tidy;
	float bridges; /* the integral of n */
	int32_t unused;
	float edge[HUXLEY_STRIP_SLOTS], mean[HUXLEY_STRIP_SLOTS], tilt[HUXLEY_STRIP_SLOTS];
};

/* What may differ from model to model. */
struct huxley_law {
	float f1_per_s, g1_per_s, g2_per_s, z;
	float stress_mpa; /* of a unit first moment of n */
	float reach_per_h;
	double reaches_per_stretch;
};

/* A stretch of x over which both rates are linear: f = f0 + f_slope x. */
struct rate_segment {
	float end;
	float f0, f_slope, g0, g_slope;
	float f_jump, g_jump; /* at the end */
};

/* What all models of a run share. */
struct huxley_curves {
	int32_t segment_count; /* 0 for Huxley's own rates */
	struct rate_segment segment[HUXLEY_MAX_SEGMENTS];
	float top_rate_per_s; /* of the segments */
	float zone_start;
	int32_t cut_count; /* the ends of the zone, and where else a rate jumps or bends sharply */
	float cut[HUXLEY_MAX_CUTS];
	float coarseness;   /* 1 at the default resolution */
	float widest_strip; /* in and near the zone, at that resolution */

	int32_t overlap_count; /* 0 switches the force-length curve off */
	double overlap_stretch[HUXLEY_MAX_OVERLAP_POINTS], overlap[HUXLEY_MAX_OVERLAP_POINTS];
	double overlap_slope[HUXLEY_MAX_OVERLAP_POINTS];
};

struct huxley_answer {
	float stress_mpa, stiffness_mpa;
	float tangent_mpa; /* on request: d stress / d stretch at the end of the step */
	float atp_per_s;   /* on request */
};

struct history_row {
	double t_s, activation, stretch;
};

/* One model, taken from rest through consecutive rows. */
struct huxley_run {
	struct huxley_law law;
	int64_t first_row, row_count, first_answer;
};

struct huxley_runs {
	const struct huxley_curves *curves;
	const struct history_row *rows;
	int64_t rows_before; /* left out of rows, which may be a part of the table */
	const struct huxley_run *run;
	struct huxley_answer *answers; /* after every so many rows, and after the last */
	struct huxley_state *ends;     /* or NULL */
	int64_t every;
	bool atp;
};

struct huxley_drive {
	double stretch;
	float activation;
	int32_t law;
};

/* A trial leaves the states alone. */
enum huxley_step_kind { HUXLEY_TRIAL, HUXLEY_TRIAL_WITH_TANGENT, HUXLEY_COMMIT };

/* One step of many models. */
struct huxley_steps {
	const struct huxley_curves *curves;
	const struct huxley_law *laws;
	const struct huxley_drive *drives;
	struct huxley_state *states;
	struct huxley_answer *answers;
	double dt_s;
	enum huxley_step_kind kind;
	bool atp;
};

/* Each works on models from to to - 1. */
struct huxley_kernels {
	void (*run)(const struct huxley_runs *, int64_t from, int64_t to);
	void (*step)(const struct huxley_steps *, int64_t from, int64_t to);
};
ISA_DECLARE(struct huxley_kernels, huxley_kernels);
GPU_DECLARE(struct huxley_kernels, huxley_kernels);
