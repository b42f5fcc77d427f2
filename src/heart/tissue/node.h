/* What happens at one node, on CPU vectors and on the GPU.  Pick the precision first (math/kernel.h). */
#pragma once
#include "tissue/pass.h"

#ifdef __CUDACC__
#define UNROLLED _Pragma("unroll")
#else
#define UNROLLED _Pragma("GCC unroll 9")
#endif

/* Chai et al. 2013: seven points and forward Euler.  weight is D dt / h^2 along each axis. */
KERNEL real diffuse_uniform(const real *v, int64_t left, int64_t right, const struct span *s, const real weight[3])
{
	real sum = MAD(weight[0], MAD(R(-2.0), *v, v[left] + v[right]), *v);

	sum = MAD(weight[1], MAD(R(-2.0), *v, v[s->offset[1][BEHIND]] + v[s->offset[1][AHEAD]]), sum);
	return MAD(weight[2], MAD(R(-2.0), *v, v[s->offset[2][BEHIND]] + v[s->offset[2][AHEAD]]), sum);
}

/* The same for any node of a span, its two ends included. */
KERNEL real diffuse_uniform_at(const real *v, int64_t node, const struct span *s, const real weight[3])
{
	int64_t left = node == s->first ? s->offset[0][BEHIND] : -1;
	int64_t right = node == s->first + s->count - 1 ? s->offset[0][AHEAD] : 1;

	return diffuse_uniform(v + node, left, right, s, weight);
}

/* Flux form.  edges is a constant at every call, so that the loop unrolls. */
KERNEL real diffuse_coupled(const real *v, int64_t node, const struct span *s, const struct stencil *stencil, int edges,
			    real dt_ms)
{
	int links = (int)stencil->links[node];
	real ahead = 0, behind = 0;

	UNROLLED
	for (int k = 0; k < edges; k++) {
		const float *rate = stencil->rate_per_ms + k * stencil->rate_stride + node;
		real with_behind =
			MAD((real)rate[s->offset[k][BEHIND]], v[node + s->offset[k][BEHIND]] - v[node], behind);

		ahead = MAD((real)*rate, v[node + s->offset[k][AHEAD]] - v[node], ahead);
		behind = links & 1 << k ? with_behind : behind;
	}
	return MAD(ahead + behind, dt_ms * (real)(links >> LINK_VOLUME_SHIFT), v[node]);
}

KERNEL int is_wild(real v, real lowest, real highest)
{
	return !((v > lowest) & (v < highest));
}

KERNEL unsigned long long fault_at(const struct watch *w, int64_t node)
{
	return (unsigned long long)w->step << FAULT_STEP_SHIFT | (unsigned long long)node;
}

/* The levels have been rounded to real, so this never misses what beat_follow() would see. */
KERNEL int crosses_level(real before, real after, const struct levels *at)
{
	real high = (real)at->activation, middle = (real)at->rearm, low = (real)at->repolarisation;

	return ((before < high) ^ (after < high)) | ((before < middle) ^ (after < middle)) |
	       ((before < low) ^ (after < low));
}

/* For a node that crosses a level.  Returns how many beats it has had. */
KERNEL uint32_t record_beat(const struct watch *w, int64_t node, real before, real after)
{
	double share = 0;
	enum beat_event event = beat_follow(&w->levels, &w->pulses[node], before, after, &share);
	uint32_t beats = w->pulses[node] >> PULSE_COUNT_SHIFT;

	if (event != BEAT_NOTHING && beats <= w->beat_capacity)
		w->times_ms[(2 * (int64_t)(beats - 1) + event) * w->nodes + node] =
			(float)(w->time_ms + share * w->dt_ms);
	return beats;
}
