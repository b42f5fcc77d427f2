/* What the kernel of the cells' mechanics works on. */
#pragma once
#define KERNEL_FLOAT
#include "lattice/lanes_memory.h"
#include "par/device.h"
#include "par/isa.h"

enum { MOVERS = 16, MOST_NEIGHBOURS = 28, STENT_CONTACTS = 3 };

struct __attribute__((aligned(16))) ball {
	float x, y, z, r;
};

/* A batch of cells that move, side by side.  A cell with fewer neighbours than the width is padded with itself. */
struct __attribute__((aligned(64))) movers {
	uint32_t self[MOVERS];
	float stent[4][MOVERS]; /* the distance from it is this plane's normal times the place, plus its offset */
	float velocity[3][MOVERS], force_squared[MOVERS];
	int32_t count, width, unused[MOVERS - 2];
	struct {
		uint32_t index[MOVERS];
		float per_rest[MOVERS]; /* one over the bond's length at rest; 0 for no bond */
	} neighbours[MOST_NEIGHBOURS];
};

struct relaxation {
	const struct ball *from;
	struct ball *to;
	struct movers *batches;
	int64_t batch_count;
	float contact_mpa, bond_mpa, least_stiffness, longest_step;
};

struct relax_kernels {
	void (*sweep)(const struct relaxation *);
};
ISA_DECLARE(struct relax_kernels, relax_kernels);
GPU_DECLARE(struct relax_kernels, relax_kernels);
