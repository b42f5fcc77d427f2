/* Biomarkers on the GPU: one thread for each cell. */
#include "par/launch.cuh"

#include "pace/beat.h"

enum { THREADS = 128 };

static __global__ void start_each(beat_record *beats, size_t count, const samples samples)
{
	if (thread_item() < count)
		beat_start(&beats[thread_item()], real_at(samples.v, samples.real_bytes, thread_item()));
}

static __global__ void follow_each(beat_record *beats, size_t count, const samples samples)
{
	if (thread_item() < count)
		beat_follow(&beats[thread_item()], &samples, thread_item());
}

static __global__ void finish_each(const beat_record *beats, size_t count, biomarkers *results)
{
	if (thread_item() < count)
		beat_finish(&beats[thread_item()].beat, &results[thread_item()]);
}

static void start(beat_record *beats, size_t count, const samples *samples)
{
	LAUNCH(start_each, blocks_for(count, THREADS), THREADS, beats, count, *samples);
}

static void follow(beat_record *beats, size_t count, const samples *samples)
{
	LAUNCH(follow_each, blocks_for(count, THREADS), THREADS, beats, count, *samples);
}

static void finish(const beat_record *beats, size_t count, biomarkers *results)
{
	LAUNCH(finish_each, blocks_for(count, THREADS), THREADS, beats, count, results);
}

const struct beat_functions beat_functions_gpu = { start, follow, finish };
