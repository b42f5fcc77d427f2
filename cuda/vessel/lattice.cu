/* A thread for each node of a chunk, and for each link or node of an end. */
#include "par/launch.cuh"

#include "lattice/ends.h"

typedef bool lane_set;
#define lanes_of(bits, lane) ((bits) >> (lane)&1)
#define load_kappa(from) ((float)*(from))
#define load_either(set, yes, no) (*((set) ? (yes) : (no)))
#define store_where(fluid, to, value) (*(to) = (value))
#define store_either(fluid, set, yes, no, value) (*((set) ? (yes) : (no)) = (value))
#include "lattice/node.h"

enum { THREADS_PER_BLOCK = 128 };
enum task { EVEN_STEP, ODD_STEP, START, MEASURE };

template <task what> static __device__ __forceinline__ void node_task(place at, int64_t c)
{
	if (what == START)
		node_start(at, c);
	else if (what == MEASURE)
		node_measure(at, c);
	else
		node_step(at, what == ODD_STEP);
}

template <task what> static __global__ void sweep_kernel(sweep job)
{
	int64_t c = thread_item() / CHUNK;
	int lane = threadIdx.x % CHUNK;

	if (c >= job.chunk_count)
		return;
	chunk mine = job.chunks[c];
	if (mine.walls < 0)
		node_task<what>(place_of(&job, mine, lane, false), c);
	else if (lanes_of(job.walls[mine.walls].closed[0], lane))
		node_task<what>(place_of(&job, mine, lane, true), c);
}

template <task what> static void launch_sweep(const sweep *job)
{
	if (job->chunk_count)
		LAUNCH(sweep_kernel<what>, blocks_for(job->chunk_count * CHUNK, THREADS_PER_BLOCK), THREADS_PER_BLOCK,
		       *job);
}

static void step(const sweep *job, int odd)
{
	odd ? launch_sweep<ODD_STEP>(job) : launch_sweep<EVEN_STEP>(job);
}

static __global__ void feed_kernel(ends_job job, int steps_done)
{
	if ((int64_t)thread_item() < job.fed_count)
		feed_link(&job, thread_item(), steps_done);
}

static __global__ void mass_kernel(ends_job job, int odd)
{
	int64_t i = thread_item();

	if (i < job.held_count)
		atomicAdd((unsigned long long *)&job.states[job.held[i].end].outflow[odd],
			  (unsigned long long)held_mass(&job, i, odd));
}

static __global__ void copy_kernel(ends_job job, int odd, int steps_done)
{
	int64_t i = thread_item();

	if (i < job.held_count)
		copy_from_upstream(&job, i, odd, steps_done);
	if (i < job.end_count)
		close_books(&job, i, odd, steps_done);
}

static void ends(const ends_job *job, int odd, int steps_done)
{
	unsigned blocks = blocks_for(job->held_count + job->end_count, 32);

	if (job->fed_count)
		LAUNCH(feed_kernel, blocks_for(job->fed_count, THREADS_PER_BLOCK), THREADS_PER_BLOCK, *job, steps_done);
	LAUNCH(mass_kernel, blocks, 32, *job, odd);
	LAUNCH(copy_kernel, blocks, 32, *job, odd, steps_done);
}

static __global__ void pack_kernel(const float *slots, const int64_t *list, int64_t count, float *packed)
{
	if ((int64_t)thread_item() < count)
		packed[thread_item()] = slots[list[thread_item()]];
}

static __global__ void unpack_kernel(float *slots, const int64_t *list, int64_t count, const float *packed)
{
	if ((int64_t)thread_item() < count)
		slots[list[thread_item()]] = packed[thread_item()];
}

static void pack(const float *slots, const int64_t *list, int64_t count, float *packed)
{
	LAUNCH(pack_kernel, blocks_for(count + 1, THREADS_PER_BLOCK), THREADS_PER_BLOCK, slots, list, count, packed);
}

static void unpack(float *slots, const int64_t *list, int64_t count, const float *packed)
{
	LAUNCH(unpack_kernel, blocks_for(count + 1, THREADS_PER_BLOCK), THREADS_PER_BLOCK, slots, list, count, packed);
}

const struct lattice_kernels lattice_kernels_gpu = { launch_sweep<START>, step, launch_sweep<MEASURE>, ends };
const struct slot_kernels slot_kernels_gpu = { pack, unpack };
