/* The lattice's kernels on CPU vectors and threads. */
#define KERNEL_VECTORS
#include "lattice/ends.h"

#if defined(__AVX512F__)
#include <immintrin.h>
typedef __mmask16 lane_set;
#define lanes_of(bits, lane) (bits)
#define load_kappa(from) _mm512_cvtepi32_ps(_mm512_cvtepi8_epi32(_mm_loadu_si128((const __m128i *)(from))))
#define load_either(set, yes, no) _mm512_mask_loadu_ps(load(no), set, yes)
#define store_where(set, to, value) _mm512_mask_storeu_ps(to, set, value)
#elif defined(__AVX2__)
#include <immintrin.h>
typedef real_bits lane_set; /* in the sign bits */
#define lanes_of(bits, lane) (((real_bits){ 0 } + ((bits) >> (lane))) << (real_bits){ 31, 30, 29, 28, 27, 26, 25, 24 })
#define load_kappa(from) _mm256_cvtepi32_ps(_mm256_cvtepi8_epi32(_mm_loadl_epi64((const __m128i *)(from))))
#define load_either(set, yes, no) _mm256_blendv_ps(load(no), load(yes), (real)(set))
#define store_where(set, to, value) _mm256_maskstore_ps(to, (__m256i)(set), value)
#else
typedef unsigned lane_set;
#define lanes_of(bits, lane) ((bits) >> (lane))
#define load_kappa(from) ((real){ (from)[0], (from)[1], (from)[2], (from)[3] })
#define load_either(set, yes, no) SELECT(((set) & (real_bits){ 1, 2, 4, 8 }) != 0, load(yes), load(no))

static void store_where(lane_set set, float *to, real value)
{
	for (int lane = 0; lane < LANES; lane++)
		if (set >> lane & 1)
			to[lane] = value[lane];
}
#endif

KERNEL void store_either(lane_set fluid, lane_set set, float *yes, float *no, real value)
{
	store_where(set, yes, value);
	store_where(fluid & ~set, no, value);
}

#include "lattice/node.h"

KERNEL void step_chunk(const struct sweep *job, struct chunk chunk, int odd)
{
	for (int lane = 0; lane < CHUNK; lane += LANES)
		if (chunk.walls < 0)
			node_step(place_of(job, chunk, lane, false), odd);
		else
			node_step(place_of(job, chunk, lane, true), odd);
}

enum { CHUNKS_AHEAD = 5 };

/* Nineteen streams with gaps in them are more than the hardware's prefetcher follows. */
KERNEL void prefetch_chunk(const struct sweep *job, int64_t c, int odd)
{
	const struct chunk chunk = job->chunks[c < job->chunk_count ? c : 0];

	UNROLLED
	for (int i = 0; i < DIRECTIONS; i++)
		__builtin_prefetch(job->f.slots + chunk.node + i * job->f.per_direction + odd * job->f.step[i], 1);
}

static void step(const struct sweep *shared, int odd)
{
#pragma omp parallel
	{
		const struct sweep job = *shared;

#pragma omp for schedule(static) nowait
		for (int64_t c = 0; c < job.chunk_count; c++) {
			prefetch_chunk(&job, c + CHUNKS_AHEAD, odd);
			if (odd)
				step_chunk(&job, job.chunks[c], 1);
			else
				step_chunk(&job, job.chunks[c], 0);
		}
	}
}

static void start(const struct sweep *job)
{
#pragma omp parallel for schedule(static)
	for (int64_t c = 0; c < job->chunk_count; c++)
		for (int lane = 0; lane < CHUNK; lane += LANES)
			node_start(place_of(job, job->chunks[c], lane, job->chunks[c].walls >= 0), c);
}

static void measure(const struct sweep *job)
{
#pragma omp parallel for schedule(static)
	for (int64_t c = 0; c < job->chunk_count; c++)
		for (int lane = 0; lane < CHUNK; lane += LANES)
			node_measure(place_of(job, job->chunks[c], lane, job->chunks[c].walls >= 0), c);
}

static void ends(const struct ends_job *job, int odd, int steps_done)
{
#pragma omp parallel if (job->held_count > 2000)
	{
#pragma omp for schedule(static)
		for (int64_t i = 0; i < job->fed_count; i++)
			feed_link(job, i, steps_done);
#pragma omp for schedule(static)
		for (int64_t i = 0; i < job->held_count; i++)
			__atomic_fetch_add(&job->states[job->held[i].end].outflow[odd], held_mass(job, i, odd),
					   __ATOMIC_RELAXED);
#pragma omp for schedule(static) nowait
		for (int64_t i = 0; i < job->held_count; i++)
			copy_from_upstream(job, i, odd, steps_done);
	}
	for (int64_t i = 0; i < job->end_count; i++)
		close_books(job, i, odd, steps_done);
}

const struct lattice_kernels ISA_NAME(lattice_kernels) = { start, step, measure, ends };
