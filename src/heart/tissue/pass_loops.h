/* The vector loops around node.h, compiled once for each precision and instruction set. */
#pragma once
#include "tissue/node.h"

/* Whole vectors only: what runs past the end of a span is overwritten by the next. */
KERNEL void diffuse_span(const struct stencil *stencil, int edges, real dt_ms, const real weight[3],
			 const struct span *s, int64_t first, int64_t end, const real *__restrict__ v,
			 real *__restrict__ out)
{
	int64_t count = (end - first + STENCIL_OVERSHOOT - 1) & -STENCIL_OVERSHOOT;

#pragma omp simd
	for (int64_t i = 0; i < count; i++)
		out[i] = edges ? diffuse_coupled(v, first + i, s, stencil, edges, dt_ms)
			       : diffuse_uniform(v + first + i, -1, 1, s, weight);
	if (edges == 0) {
		out[0] = diffuse_uniform_at(v, first, s, weight);
		out[end - 1 - first] = diffuse_uniform_at(v, end - 1, s, weight);
	}
}

KERNEL void diffuse_tile(struct stencil stencil, int edges, double dt_ms, const struct tile *t, const real *v,
			 real *out)
{
	const double *rate = stencil.axis_rate_per_ms;
	const real weight[3] = { (real)(rate[0] * dt_ms), (real)(rate[1] * dt_ms), (real)(rate[2] * dt_ms) };
	const struct span *s = stencil.spans + t->first_span;

	for (int64_t first = t->first, tile_end = first + t->count, end; first < tile_end; first = end, s++) {
		end = s->first + s->count < tile_end ? s->first + s->count : tile_end;
		diffuse_span(&stencil, edges, (real)dt_ms, weight, s, first, end, v, out + (first - t->first));
	}
}

static void diffuse(const struct stencil *stencil, double dt_ms, const struct tile *t, const void *v, void *out)
{
	if (stencil->edges == 0)
		diffuse_tile(*stencil, 0, dt_ms, t, v, out);
	else if (stencil->edges == AXIS_EDGES)
		diffuse_tile(*stencil, AXIS_EDGES, dt_ms, t, v, out);
	else
		diffuse_tile(*stencil, ALL_EDGES, dt_ms, t, v, out);
}

static void report_wild(const struct watch *w, int64_t node, const real *v)
{
	while (!is_wild(v[node], (real)w->lowest, (real)w->highest))
		node++;
#pragma omp critical(alarm)
	if (fault_at(w, node) < w->alarm->fault)
		w->alarm->fault = fault_at(w, node);
}

static int any_crosses(const real *before, const real *after, int64_t count, struct levels levels)
{
	int any = 0;

#pragma omp simd reduction(| : any)
	for (int64_t i = 0; i < count; i++)
		any |= crosses_level(before[i], after[i], &levels);
	return any;
}

static void record_beats(const struct watch *w, const struct tile *t, const real *before, const real *after)
{
	enum { GROUP = 32 };
	uint32_t most = 0, known;

	for (int64_t first = t->first, left = t->count; left > 0; first += GROUP, left -= GROUP) {
		int64_t count = left < GROUP ? left : GROUP;

		if (!any_crosses(before + first, after + first, count, w->levels))
			continue;
		for (int64_t node = first; node < first + count; node++) {
			uint32_t beats = crosses_level(before[node], after[node], &w->levels)
						 ? record_beat(w, node, before[node], after[node])
						 : 0;

			most = beats > most ? beats : most;
		}
	}
	known = __atomic_load_n(&w->alarm->most_beats, __ATOMIC_RELAXED);
	while (known < most && !__atomic_compare_exchange_n(&w->alarm->most_beats, &known, most, true, __ATOMIC_RELAXED,
							    __ATOMIC_RELAXED))
		;
}

static void watch(const struct watch *w, const struct tile *t, const void *before, const void *after)
{
	const real *v = (const real *)after + t->first, lowest = (real)w->lowest, highest = (real)w->highest;
	int wild = 0;

#pragma omp simd reduction(| : wild)
	for (int64_t i = 0; i < t->count; i++)
		wild |= is_wild(v[i], lowest, highest);
	if (wild)
		report_wild(w, t->first, after);
	if (w->pulses && any_crosses((const real *)before + t->first, v, t->count, w->levels))
		record_beats(w, t, before, after);
}
