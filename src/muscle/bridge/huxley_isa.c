#define KERNEL_VECTORS
#include "bridge/stepping.h"

static void run_models(const struct huxley_runs *job, int64_t from, int64_t to)
{
	for (int64_t i = from; i < to; i++)
		huxley_run_one(job, i);
}

/* The strips in use are three short runs in every 2 kB, which the hardware does not foresee. */
KERNEL void prefetch_state(const struct huxley_state *s)
{
	__builtin_prefetch(s);
	for (int i = 0; i < 4 * SUM_PARTS; i += SUM_PARTS) {
		__builtin_prefetch(s->edge + i);
		__builtin_prefetch(s->mean + i);
		__builtin_prefetch(s->tilt + i);
	}
}

static void step_models(const struct huxley_steps *job, int64_t from, int64_t to)
{
	for (int64_t i = from; i < to; i++) {
		prefetch_state(job->states + (i + 2 < to ? i + 2 : i));
		huxley_step_one(job, i);
	}
}

const struct huxley_kernels ISA_NAME(huxley_kernels) = { run_models, step_models };
