/* Arrays where the kernels run: on a GPU, copies; on the CPU, the arrays themselves. */
#pragma once
#include "base/alloc.h"
#include "par/device.h"

/* Starts zeroed but for gpu.  A failure is kept for mirror_check(). */
struct mirror {
	bool gpu, failed;
	struct error failure;
	ARRAY(void *) blocks;
};

void *mirror_of(struct mirror *, void *host, size_t bytes);

/* Zeroed, and for the kernels alone. */
void *mirror_scratch(struct mirror *, size_t bytes);

/* Either way between an array and its mirror. */
void mirror_copy(void *to, const void *from, size_t bytes);

/* Collective: fails if any allocation, copy or launch has. */
int mirror_check(struct mirror *, struct error *e);
void mirror_free(struct mirror *);
