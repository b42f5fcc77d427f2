/* A thread for each cell that moves. */
#include "par/launch.cuh"

#include "wall/forces.h"

enum { THREADS_PER_BLOCK = 128 };

KERNEL balls gather_balls(const ball *all, const uint32_t *index)
{
	const ball one = all[*index];

	return balls{ one.x, one.y, one.z, one.r };
}

static __global__ void sweep_kernel(relaxation job)
{
	int64_t batch = thread_item() / MOVERS;
	int lane = threadIdx.x % MOVERS;

	if (batch >= job.batch_count || lane >= job.batches[batch].count)
		return;
	balls moved = relax_lanes(&job, &job.batches[batch], lane);
	job.to[job.batches[batch].self[lane]] = ball{ moved.x, moved.y, moved.z, moved.r };
}

static void sweep(const relaxation *job)
{
	LAUNCH(sweep_kernel, blocks_for(job->batch_count * MOVERS + 1, THREADS_PER_BLOCK), THREADS_PER_BLOCK, *job);
}

const struct relax_kernels relax_kernels_gpu = { sweep };
