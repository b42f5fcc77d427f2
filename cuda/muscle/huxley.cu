/* A thread for each model.  Its strips live in local memory, where the hardware interleaves those of a warp. */
#include "par/launch.cuh"

#include "bridge/stepping.h"

enum { THREADS_PER_BLOCK = 64 };

static __global__ void run_kernel(huxley_runs job, int64_t from, int64_t to)
{
	int64_t model = from + thread_item();

	if (model < to)
		huxley_run_one(&job, model);
}

static __global__ void step_kernel(huxley_steps job, int64_t from, int64_t to)
{
	int64_t model = from + thread_item();

	if (model < to)
		huxley_step_one(&job, model);
}

static void run_models(const huxley_runs *job, int64_t from, int64_t to)
{
	LAUNCH(run_kernel, blocks_for(to - from, THREADS_PER_BLOCK), THREADS_PER_BLOCK, *job, from, to);
}

static void step_models(const huxley_steps *job, int64_t from, int64_t to)
{
	LAUNCH(step_kernel, blocks_for(to - from, THREADS_PER_BLOCK), THREADS_PER_BLOCK, *job, from, to);
}

const struct huxley_kernels huxley_kernels_gpu = { run_models, step_models };
