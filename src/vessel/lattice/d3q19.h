/*
 * The D3Q19 lattice, and what its kernels work on.  Populations are stored less their weights, in one array that is
 * streamed in place (Bailey 2009): an even step reads and writes a node's own slots, an odd step its neighbours'.
 */
#pragma once
#define KERNEL_FLOAT
#include "lattice/lanes_memory.h"
#include "par/device.h"
#include "par/isa.h"

#ifdef __CUDACC__
#define UNROLLED _Pragma("unroll")
#else
#define UNROLLED _Pragma("GCC unroll 19")
#endif

/* Direction 0 is rest, and direction i + PAIRS is opposite to i. */
enum { DIRECTIONS = 19, PAIRS = 9, CHUNK = 16, MOMENTS = 4 };

KERNEL int opposite(int i)
{
	return i == 0 ? 0 : i > PAIRS ? i - PAIRS : i + PAIRS;
}

KERNEL int direction(int i, int axis)
{
	static const signed char steps[3][DIRECTIONS] = {
		{ 0, 1, 0, 0, 1, 1, 1, 1, 0, 0, -1, 0, 0, -1, -1, -1, -1, 0, 0 },
		{ 0, 0, 1, 0, 1, -1, 0, 0, 1, 1, 0, -1, 0, -1, 1, 0, 0, -1, -1 },
		{ 0, 0, 0, 1, 0, 0, 1, -1, 1, -1, 0, 0, -1, 0, 0, -1, 1, -1, 1 },
	};

	return steps[axis][i];
}

KERNEL float weight(int i)
{
	return i == 0 ? 1.0f / 3 : (i - 1) % PAIRS < 3 ? 1.0f / 18 : 1.0f / 36;
}

#define KAPPA_STEP (1.0f / 128)

/* The links of a chunk that lead out of the fluid, a bit for each node.  closed[0] marks the nodes that are fluid. */
struct chunk_walls {
	int8_t kappa[DIRECTIONS - 1][CHUNK]; /* (1 - 2q) / (1 + 2q) for a wall at fraction q of link i + 1 */
	uint16_t closed[DIRECTIONS + 1];
};

/* CHUNK nodes in a row along x, some of them fluid. */
struct chunk {
	uint32_t node;
	int32_t walls; /* -1 if it has none */
};

struct populations {
	float *slots;
	int64_t per_direction;    /* from one direction's array to the next */
	int32_t step[DIRECTIONS]; /* from a node to its neighbours */
};

struct sweep {
	struct populations f;
	const struct chunk *chunks;
	const struct chunk_walls *walls;
	int64_t chunk_count;
	float even_rate, odd_rate; /* of relaxation */
	float *moments;            /* for each chunk: CHUNK values of ux, uy, uz and density */
};

/* A link through an end of given flow. */
struct fed_link {
	int64_t slot;
	float share; /* of that flow */
	float skew;  /* of its square: makes up for bounce-back's error where the momentum flux varies along the link */
	int32_t end;
};

/* A node at an end of given pressure, and the node upstream that it copies, which is itself if there is none. */
struct held_node {
	uint32_t node, upstream;
	uint32_t closed, upstream_closed; /* a bit for each link */
	int32_t end;
	int8_t upstream_kappa[DIRECTIONS];
};

/* Outflows are summed as integers, so that their order does not matter. */
#define OUTFLOW_UNIT 0x1p-32f

struct end_state {
	int64_t outflow[2]; /* at density 0, by the parity of the step */
	float held_count;
	float inflow, inflow_per_step;
	float density, density_per_step;
	float impedance, expected_outflow; /* any other outflow changes the density, so that sound leaves */
	float last_outflow[2];
};

struct ends_job {
	struct populations f;
	const struct fed_link *fed;
	struct held_node *held;
	struct end_state *states;
	int64_t fed_count, held_count, end_count;
	float odd_excess; /* the odd relaxation time less one half */
};

struct lattice_kernels {
	void (*start)(const struct sweep *); /* at equilibrium with the moments */
	void (*step)(const struct sweep *, int odd);
	void (*measure)(const struct sweep *); /* the moments, before an even step */

	/* Fill in what enters through the ends, before a step of that parity. */
	void (*ends)(const struct ends_job *, int odd, int steps_done);
};
ISA_DECLARE(struct lattice_kernels, lattice_kernels);
GPU_DECLARE(struct lattice_kernels, lattice_kernels);

/* For the halos of a lattice on a GPU: copy the listed slots to or from a packed array. */
struct slot_kernels {
	void (*pack)(const float *slots, const int64_t *list, int64_t count, float *packed);
	void (*unpack)(float *slots, const int64_t *list, int64_t count, const float *packed);
};
GPU_DECLARE(struct slot_kernels, slot_kernels);
