/* The kernels of a step, for each precision, instruction set and the GPU.  This header is shared with CUDA. */
#pragma once
#include "par/device.h"
#include "par/isa.h"
#include "tissue/beats.h"
#include "tissue/stencil.h"

/* Consecutive nodes that are diffused and then stepped while they are still in the cache. */
struct tile {
	int64_t first, count, first_span;
};
enum { TILE_NODES = 1024 };

/* A copy of STENCIL_OVERSHOOT numbers within a tile.  What it copies too much, a later one overwrites. */
struct move {
	uint16_t from, to;
};

/* What the kernels tell the host. */
struct alarm {
	unsigned long long fault; /* the least of step << FAULT_STEP_SHIFT | node, where V went wild */
	uint32_t most_beats;
};
enum { FAULT_STEP_SHIFT = 40 };
#define NO_FAULT INT64_MAX

struct watch {
	double lowest, highest; /* V beyond these is wild */
	struct alarm *alarm;
	int step; /* within the present batch */

	/* For maps; pulses is NULL without them. */
	struct levels levels;
	uint32_t *pulses;
	float *times_ms; /* by beat, then event, then node; 0 for never */
	int64_t nodes;
	uint32_t beat_capacity;
	double time_ms, dt_ms;
};

struct cpu_pass {
	/* out gets the tile's diffused V, and up to STENCIL_OVERSHOOT more numbers. */
	void (*diffuse)(const struct stencil *, double dt_ms, const struct tile *, const void *v, void *out);
	void (*watch)(const struct watch *, const struct tile *, const void *before, const void *after);
	void (*shuffle)(const struct move *, size_t count, const void *from, void *to);
};
ISA_DECLARE(struct cpu_pass, single_pass);
ISA_DECLARE(struct cpu_pass, double_pass);

struct gpu_pass {
	/* Given a watch, it also looks for wild values in v, which saves the step before a pass of its own. */
	void (*diffuse)(const struct stencil *, double dt_ms, const struct tile *, size_t tile_count, const void *v,
			void *v_next, const struct watch *);
	void (*watch)(const struct watch *, const void *before, const void *after);
	void (*gather)(const void *v, const int64_t *nodes, size_t count, void *out);
};
GPU_DECLARE(struct gpu_pass, single_pass);
GPU_DECLARE(struct gpu_pass, double_pass);
