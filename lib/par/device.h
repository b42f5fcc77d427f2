/*
 * The GPU, from C.  A family's .cu file exports a table of functions, like each of its instruction sets:
 *
 *	header:  GPU_DECLARE(struct scan_kernels, scan_kernels);
 *	scan.cu: const struct scan_kernels scan_kernels_gpu = { ... };
 *	caller:  kernels = device.gpu ? &scan_kernels_gpu : ISA_PICK(scan_kernels);
 */
#pragma once
#include "base/error.h"
#include <stdbool.h>
#include <stddef.h>

enum device_wish { DEVICE_CPU, DEVICE_GPU, DEVICE_AUTO };
#define OPT_DEVICE(to) \
	OPT_CHOICE(0, "device", "cpu|gpu|auto", to, "Where to compute; auto takes a GPU if there is one.")

struct device {
	bool gpu;
	char name[256];
	size_t free_bytes;
	int processor_count;
	int compute_capability; /* 90 for sm_90; 0 in the CPU shim */
};

#ifdef __cplusplus
#define GPU_DECLARE(type, name) extern "C" const type name##_gpu
extern "C" {
#else
/* Weak, because a build without CUDA has no such table, and then never opens a GPU. */
#define GPU_DECLARE(type, name) extern const type name##_gpu __attribute__((weak))
#endif

/*
 * Take GPU number slot, which is rank_on_host().  Ranks beyond the host's last GPU get the CPU under DEVICE_AUTO,
 * and share the GPUs under DEVICE_GPU, which fails if there is none.
 */
int device_open(struct device *, enum device_wish, int slot, struct error *e);

/* Zeroed memory on the GPU; on failure NULL, and e gives the figures. */
void *device_alloc(size_t size, struct error *e);
void device_free(void *);

/* Either way between host and GPU, after the work launched so far. */
void device_copy(void *to, const void *from, size_t size);

/* Wait for the GPU, and fail if any launch or copy has.  Call it before trusting a result. */
int device_check(struct error *e);

#ifdef __cplusplus
}
#endif
