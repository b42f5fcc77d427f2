/* The launches around tissue/node.h, compiled once for each precision. */
#pragma once
#include "par/launch.cuh"
#include "tissue/node.h"

enum { THREADS = 256, NODES_PER_THREAD = TILE_NODES / THREADS };

struct weights {
	real axis[3], dt_ms;
};

/* A block takes a tile.  A thread finds the spans of all its nodes first, so that their loads are in flight together.
 */
template <int edges>
static __global__ void diffuse_tiles(const struct stencil stencil, const struct weights weights,
				     const struct tile *__restrict__ tiles, const real *__restrict__ v,
				     real *__restrict__ v_next, const struct watch w)
{
	const struct tile t = tiles[blockIdx.x];
	const struct span *s = stencil.spans + t.first_span, *spans[NODES_PER_THREAD];
	int64_t nodes[NODES_PER_THREAD];
	real diffused[NODES_PER_THREAD];

	UNROLLED
	for (int k = 0; k < NODES_PER_THREAD; k++) {
		int64_t i = threadIdx.x + k * THREADS;

		nodes[k] = t.first + (i < t.count ? i : t.count - 1);
		while (s->first + s->count <= nodes[k])
			s++;
		spans[k] = s;
	}
	UNROLLED
	for (int k = 0; k < NODES_PER_THREAD; k++)
		diffused[k] = edges ? diffuse_coupled(v, nodes[k], spans[k], &stencil, edges, weights.dt_ms)
				    : diffuse_uniform_at(v, nodes[k], spans[k], weights.axis);
	UNROLLED
	for (int k = 0; k < NODES_PER_THREAD; k++) {
		if (threadIdx.x + k * THREADS < t.count)
			v_next[nodes[k]] = diffused[k];
		if (w.alarm && is_wild(v[nodes[k]], (real)w.lowest, (real)w.highest))
			atomicMin(&w.alarm->fault, fault_at(&w, nodes[k]));
	}
}

static void diffuse(const struct stencil *stencil, double dt_ms, const struct tile *tiles, size_t tile_count,
		    const void *v, void *v_next, const struct watch *w)
{
	const double *rate = stencil->axis_rate_per_ms;
	const struct weights weights = { { (real)(rate[0] * dt_ms), (real)(rate[1] * dt_ms), (real)(rate[2] * dt_ms) },
					 (real)dt_ms };
	const struct watch none = {};
	auto kernel = stencil->edges == ALL_EDGES ? diffuse_tiles<ALL_EDGES>
		      : stencil->edges            ? diffuse_tiles<AXIS_EDGES>
						  : diffuse_tiles<0>;

	if (tile_count)
		LAUNCH(kernel, (unsigned)tile_count, THREADS, *stencil, weights, tiles, (const real *)v, (real *)v_next,
		       w ? *w : none);
}

static __global__ void watch_nodes(const struct watch w, const real *__restrict__ before,
				   const real *__restrict__ after)
{
	int64_t first = (int64_t)blockIdx.x * TILE_NODES + threadIdx.x;
	real was[NODES_PER_THREAD], is[NODES_PER_THREAD];

	UNROLLED
	for (int k = 0; k < NODES_PER_THREAD; k++) {
		int64_t node = first + k * THREADS < w.nodes ? first + k * THREADS : 0;

		was[k] = before[node];
		is[k] = after[node];
	}
	UNROLLED
	for (int k = 0; k < NODES_PER_THREAD; k++) {
		int64_t node = first + k * THREADS;

		if (node < w.nodes && is_wild(is[k], (real)w.lowest, (real)w.highest))
			atomicMin(&w.alarm->fault, fault_at(&w, node));
		if (node < w.nodes && w.pulses && crosses_level(was[k], is[k], &w.levels))
			atomicMax(&w.alarm->most_beats, record_beat(&w, node, was[k], is[k]));
	}
}

static void watch(const struct watch *w, const void *before, const void *after)
{
	if (w->nodes)
		LAUNCH(watch_nodes, blocks_for(w->nodes, TILE_NODES), THREADS, *w, (const real *)before,
		       (const real *)after);
}

static __global__ void gather_nodes(const real *v, const int64_t *nodes, size_t count, real *out)
{
	if (thread_item() < count)
		out[thread_item()] = v[nodes[thread_item()]];
}

static void gather(const void *v, const int64_t *nodes, size_t count, void *out)
{
	if (count)
		LAUNCH(gather_nodes, blocks_for(count, THREADS), THREADS, (const real *)v, nodes, count, (real *)out);
}
