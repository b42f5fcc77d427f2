#include "par/device.h"
#include "par/launch.cuh"
#include <stdio.h>
#include <string.h>

static bool opened;

static int no_gpu(cudaError_t status, struct error *e)
{
	if (status == cudaErrorInsufficientDriver)
		return error_set(e, "no GPU: there is no NVIDIA driver, or one too old for this build");
	return error_set(e, "no GPU: %s", cudaGetErrorString(status));
}

int device_open(struct device *device, enum device_wish wish, int slot, struct error *e)
{
	cudaDeviceProp properties;
	size_t total_bytes;
	int count = 0;

	memset(device, 0, sizeof *device);
	snprintf(device->name, sizeof device->name, "CPU");
	if (wish == DEVICE_CPU)
		return 0;
	cudaError_t status = cudaGetDeviceCount(&count);

	if (wish == DEVICE_AUTO && (status || slot >= count))
		return 0;
	if (status || (status = cudaSetDevice(slot % count)) ||
	    (status = cudaGetDeviceProperties(&properties, slot % count)) ||
	    (status = cudaMemGetInfo(&device->free_bytes, &total_bytes)))
		return wish == DEVICE_AUTO ? 0 : no_gpu(status, e);
	device->gpu = opened = true;
	snprintf(device->name, sizeof device->name, "%s", properties.name);
	device->processor_count = properties.multiProcessorCount;
	device->compute_capability = 10 * properties.major + properties.minor;
	return 0;
}

void *device_alloc(size_t size, struct error *e)
{
	size_t free_bytes = 0, total_bytes;
	void *memory;

	if (device_check(e))
		return NULL;
	if (cudaMalloc(&memory, size ? size : 1) == cudaSuccess) {
		cudaMemset(memory, 0, size);
		return memory;
	}
	cudaGetLastError();
	cudaMemGetInfo(&free_bytes, &total_bytes);
	error_set(e, "the GPU needs %.3g GB more memory, and has %.3g GB free", 1e-9 * size, 1e-9 * free_bytes);
	return NULL;
}

void device_free(void *memory)
{
	if (memory)
		cudaFree(memory);
}

void device_copy(void *to, const void *from, size_t size)
{
	if (size)
		cudaMemcpy(to, from, size, cudaMemcpyDefault);
}

int device_check(struct error *e)
{
	if (!opened)
		return 0;
	cudaDeviceSynchronize();
	cudaError_t status = cudaGetLastError();

	return status ? error_set(e, "GPU: %s", cudaGetErrorString(status)) : 0;
}
