/* The vector loops around node.h, compiled once for each precision and instruction set. */
#pragma once
#include "tissue/node.h"

enum { PREFETCH_NODES = 128, PREFETCH_SPANS = 3 };

/* Fibres read more streams at once than the hardware follows. */
KERNEL void prefetch(const struct stencil *stencil, int edges, const struct span *s, int64_t node, const real *v)
{
	__builtin_prefetch(v + node + s->offset[2][AHEAD]);
	__builtin_prefetch(v + node + s->offset[2][BEHIND]);
	if (edges)
		__builtin_prefetch(stencil->links + node);
	UNROLLED
	for (int k = 0; k < edges; k++) {
		__builtin_prefetch(stencil->rate_per_ms + k * stencil->rate_stride + node);
		if (k >= 2 && k < 7)
			__builtin_prefetch(stencil->rate_per_ms + k * stencil->rate_stride + node +
					   s->offset[k][BEHIND]);
	}
}

/* Whole vectors only: what runs past the end of a span is overwritten by the next. */
KERNEL void diffuse_span(const struct stencil *stencil, int edges, real dt_ms, const real weight[3],
			 const struct span *s, int64_t first, int64_t end, const real *__restrict__ v,
			 real *__restrict__ out)
{
	for (int64_t at = 0; at < end - first; at += STENCIL_OVERSHOOT) {
		prefetch(stencil, edges, s, first + at + PREFETCH_NODES, v);
#pragma omp simd
		for (int64_t lane = 0; lane < STENCIL_OVERSHOOT; lane++)
			out[at + lane] = edges ? diffuse_coupled(v, first + at + lane, s, stencil, edges, dt_ms)
					       : diffuse_uniform(v + first + at + lane, -1, 1, s, weight);
	}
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
		for (size_t line = 0; line < (edges ? sizeof *s : 1); line += 64)
			__builtin_prefetch((const char *)(s + PREFETCH_SPANS) + line);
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

static void shuffle(const struct move *moves, size_t count, const void *from, void *to)
{
	for (const struct move *m = moves; m < moves + count; m++)
		memcpy((real *)to + m->to, (const real *)from + m->from, STENCIL_OVERSHOOT * sizeof(real));
}
