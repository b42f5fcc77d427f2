#define KERNEL_VECTORS
#include "bridge/stepping.h"

static void run_models(const struct huxley_runs *job, int64_t from, int64_t to)
{
	for (int64_t i = from; i < to; i++)
		huxley_run_one(job, i);
}

static void step_models(const struct huxley_steps *job, int64_t from, int64_t to)
{
	for (int64_t i = from; i < to; i++)
		huxley_step_one(job, i);
}

const struct huxley_kernels ISA_NAME(huxley_kernels) = { run_models, step_models };
