/* What every .cu file includes.  Under nvcc a launch is a launch; under a C++ compiler it runs in the CPU shim. */
#pragma once

/* Put a template's name in parentheses if it has commas.  A failed launch shows in the next device_check(). */
#ifdef __CUDACC__
#include <cuda_runtime.h>
#define LAUNCH_ON(stream, kernel, grid, block, ...) kernel<<<grid, block, 0, stream>>>(__VA_ARGS__)
#else
#include "par/shim.cuh"
#define LAUNCH_ON(stream, kernel, grid, block, ...) \
	((void)(stream), shim::launch(grid, block, [&] { kernel(__VA_ARGS__); }))
#endif
#define LAUNCH(kernel, grid, block, ...) LAUNCH_ON((cudaStream_t)0, kernel, grid, block, __VA_ARGS__)

static inline unsigned blocks_for(size_t items, unsigned block_size)
{
	return (unsigned)((items + block_size - 1) / block_size);
}

/* In a launch of one dimension. */
static __device__ inline size_t thread_item(void)
{
	return (size_t)blockIdx.x * blockDim.x + threadIdx.x;
}
