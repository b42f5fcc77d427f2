/* Linked in place of device.cu when the build has no CUDA.  No GPU is ever opened, so nothing is ever on one. */
#include "par/device.h"
#include <stdlib.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

int device_open(struct device *device, enum device_wish wish, int slot, struct error *e)
{
	*device = (struct device){ .name = "CPU" };
	return wish == DEVICE_GPU
		       ? error_set(e, "no GPU: this build has no CUDA; install the CUDA toolkit and build again")
		       : 0;
}

void *device_alloc(size_t size, struct error *e)
{
	abort();
}

void device_free(void *memory)
{
}

void device_copy(void *to, const void *from, size_t size)
{
	abort();
}

int device_check(struct error *e)
{
	return 0;
}
