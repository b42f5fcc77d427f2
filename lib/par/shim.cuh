/*
 * Just enough CUDA to run our .cu files on a CPU, for the tests.  Blocks run one after another.  The threads of a block
 * are fibres, and a barrier or a shuffle passes control to the next.
 */
#pragma once
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#define __global__
#define __device__
#define __host__
#define __constant__
#define __shared__ static
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __grid_constant__

struct dim3 {
	unsigned x, y, z;
	dim3(unsigned x_ = 1, unsigned y_ = 1, unsigned z_ = 1) : x(x_), y(y_), z(z_)
	{
	}
};
struct alignas(8) float2 {
	float x, y;
};
struct alignas(16) float4 {
	float x, y, z, w;
};
struct alignas(16) double2 {
	double x, y;
};
inline dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace shim
{
enum { THREADS_MAX = 1024, WARP = 32, STACK_BYTES = 1 << 18 };
enum state { READY, AT_WARP_BARRIER, AT_BLOCK_BARRIER, DONE };

inline ucontext_t scheduler, fibres[THREADS_MAX];
inline state states[THREADS_MAX];
inline uint64_t lanes[THREADS_MAX];
inline char *stacks;
inline unsigned running;
inline void (*body)(const void *);
inline const void *closure;

inline unsigned in_order(unsigned i, unsigned count)
{
	static const bool reversed = getenv("SCALEUTILS_SHIM_REVERSE");

	return reversed ? count - 1 - i : i;
}

inline dim3 place(unsigned i, dim3 size)
{
	return dim3(i % size.x, i / size.x % size.y, i / size.x / size.y);
}

inline void wait_at(state barrier)
{
	states[running] = barrier;
	swapcontext(&fibres[running], &scheduler);
}

/* Switching costs system calls, so a fibre that ends goes straight on as the next thread not yet started. */
inline unsigned started, thread_count;
inline void run_fibre()
{
	while (started < thread_count) {
		running = in_order(started++, thread_count);
		threadIdx = place(running, blockDim);
		states[running] = READY;
		body(closure);
		states[running] = DONE;
	}
}

inline bool resume_all_at(state barrier)
{
	bool any = false;

	for (unsigned i = 0; i < thread_count; i++) {
		running = in_order(i, thread_count);
		if (states[running] != barrier)
			continue;
		any = true;
		threadIdx = place(running, blockDim);
		swapcontext(&scheduler, &fibres[running]);
	}
	return any;
}

inline void run_block()
{
	started = 0;
	for (size_t stack = 0; started < thread_count; stack++) {
		ucontext_t fresh;

		getcontext(&fresh);
		fresh.uc_stack.ss_sp = stacks + stack * STACK_BYTES;
		fresh.uc_stack.ss_size = STACK_BYTES;
		fresh.uc_link = &scheduler;
		makecontext(&fresh, run_fibre, 0);
		swapcontext(&scheduler, &fresh);
	}
	while (resume_all_at(AT_WARP_BARRIER) || resume_all_at(AT_BLOCK_BARRIER))
		;
}

template <typename Call> void launch(dim3 grid, dim3 block, Call call)
{
	unsigned block_count = grid.x * grid.y * grid.z;

	thread_count = block.x * block.y * block.z;
	if (!block_count || !thread_count || thread_count > THREADS_MAX || block.z > 64 || grid.y > 65535 ||
	    grid.z > 65535)
		abort();
	if (!stacks)
		stacks = (char *)malloc((size_t)THREADS_MAX * STACK_BYTES);
	gridDim = grid;
	blockDim = block;
	closure = &call;
	body = [](const void *c) { (*(const Call *)c)(); };
	for (unsigned i = 0; i < block_count; i++) {
		blockIdx = place(in_order(i, block_count), grid);
		run_block();
	}
	closure = NULL;
}

/* The value that the given lane of this warp offers; this thread's own if there is no such lane. */
template <typename T> T from_lane(T value, int lane, int width)
{
	unsigned source = running / width * width + lane;

	memcpy(&lanes[running], &value, sizeof value);
	wait_at(AT_WARP_BARRIER);
	if (lane >= 0 && lane < width)
		memcpy(&value, &lanes[source], sizeof value);
	wait_at(AT_WARP_BARRIER);
	return value;
}
} // namespace shim

// clang-format off
inline void __syncthreads() { shim::wait_at(shim::AT_BLOCK_BARRIER); }
inline void __syncwarp(unsigned = 0) { shim::wait_at(shim::AT_WARP_BARRIER); }
template <typename T> T __shfl_sync(unsigned, T v, int lane, int width = 32)
	{ return shim::from_lane(v, lane % width, width); }
template <typename T> T __shfl_xor_sync(unsigned, T v, int bits, int width = 32)
	{ return shim::from_lane(v, (shim::running % width) ^ bits, width); }
template <typename T> T __shfl_up_sync(unsigned, T v, int by, int width = 32)
	{ return shim::from_lane(v, (int)(shim::running % width) - by, width); }
template <typename T> T __shfl_down_sync(unsigned, T v, int by, int width = 32)
	{ return shim::from_lane(v, shim::running % width + by, width); }
template <typename T> T __ldg(const T *at) { return *at; }
template <typename T, typename U> T atomicAdd(T *at, U v) { T old = *at; *at += v; return old; }
template <typename T, typename U> T atomicOr(T *at, U v) { T old = *at; *at |= v; return old; }
template <typename T, typename U> T atomicMin(T *at, U v)
	{ T old = *at; *at = (T)v < old ? v : old; return old; }
template <typename T, typename U> T atomicMax(T *at, U v)
	{ T old = *at; *at = (T)v > old ? v : old; return old; }

enum cudaError_t { cudaSuccess, cudaErrorMemoryAllocation, cudaErrorInsufficientDriver };
enum cudaMemcpyKind { cudaMemcpyDefault, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice };
enum { cudaStreamNonBlocking = 1 };
typedef void *cudaStream_t;
struct cudaDeviceProp { const char *name = "CPU shim"; int multiProcessorCount = 2, major = 0, minor = 0; };

inline cudaError_t cudaGetDeviceCount(int *count) { *count = 1; return cudaSuccess; }
inline cudaError_t cudaSetDevice(int) { return cudaSuccess; }
inline cudaError_t cudaGetDeviceProperties(cudaDeviceProp *, int) { return cudaSuccess; }
inline cudaError_t cudaMemGetInfo(size_t *free, size_t *total)
	{ *free = *total = (size_t)2 << 30; return cudaSuccess; }
inline cudaError_t cudaGetLastError() { return cudaSuccess; }
inline const char *cudaGetErrorString(cudaError_t) { return "out of memory"; }
inline cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }
inline cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, int) { *stream = NULL; return cudaSuccess; }
inline cudaError_t cudaStreamSynchronize(cudaStream_t) { return cudaSuccess; }
inline cudaError_t cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
inline cudaError_t cudaFree(void *memory) { free(memory); return cudaSuccess; }
inline cudaError_t cudaMemset(void *at, int byte, size_t size) { memset(at, byte, size); return cudaSuccess; }
inline cudaError_t cudaMemcpy(void *to, const void *from, size_t size, cudaMemcpyKind)
	{ memcpy(to, from, size); return cudaSuccess; }
#define cudaMemsetAsync(at, byte, size, ...) cudaMemset(at, byte, size)
#define cudaMemcpyAsync(to, from, size, kind, ...) cudaMemcpy(to, from, size, kind)
// clang-format on

/* Filled with NaNs, so that a value never written shows. */
template <typename T> cudaError_t cudaMalloc(T **memory, size_t size)
{
	if (posix_memalign((void **)memory, 256, size))
		return cudaErrorMemoryAllocation;
	return cudaMemset(*memory, 0xff, size);
}
