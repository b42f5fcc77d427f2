/*
 * Large-strain elements, total Lagrangian: a neo-Hookean matrix, and fibres whose stress the caller gives.
 * The kernels work on blocks of as many elements as a vector has lanes.
 */
#pragma once
#include "mesh/shape.h"
#include "par/isa.h"
#include <stddef.h>
#include <stdint.h>

/*
 * A block's constants, with the elements side by side in each: the two moduli (MPa), then for each integration point
 * its volume, the fibre's direction, and the gradients of the shape functions.
 */
enum { BLOCK_SHEAR, BLOCK_BULK, BLOCK_POINTS };
enum { POINT_VOLUME, POINT_FIBRE, POINT_GRADIENTS = POINT_FIBRE + 3 };

static inline int point_fields(enum shape shape)
{
	return POINT_GRADIENTS + shape_facts[shape].nodes * shape_facts[shape].dimension;
}

static inline int block_fields(enum shape shape)
{
	return BLOCK_POINTS + shape_facts[shape].points * point_fields(shape);
}

/* Where row i and column k <= i lie in a packed symmetric matrix. */
static inline size_t packed_index(size_t i, size_t k)
{
	return i * (i + 1) / 2 + k;
}

/* What is known at an integration point.  With a0 the fibre, they add pull a0 a0 to S and stiffening a0^4 to dS/dE. */
struct fibre_point {
	double stretch, volume_ratio;
	double pull_mpa, stiffening_mpa;
};

/* All arrays are padded to whole blocks. */
struct element_job {
	enum shape shape;
	bool full_integration; /* else the volume term sees only the element's mean dilatation, against locking */
	bool without_pressure; /* leave it out of the stiffness */
	const double *constants;
	const int32_t *nodes;
	const double *displacement_mm; /* three for each node */
	struct fibre_point *points;
};

enum { STRESS_COMPONENTS = 6 }; /* xx, yy, zz, xy, yz, xz */

/* Results go to out + element * stride. */
typedef void element_kernel(const struct element_job *, size_t block, double *out, size_t stride);

struct element_kernels {
	int lanes;
	element_kernel *deform;    /* only fills in each point's stretch and volume ratio */
	element_kernel *forces;    /* N, on each node and axis */
	element_kernel *stiffness; /* their derivatives, packed */
	element_kernel *stress;    /* Cauchy's, as the element's mean */
};
ISA_DECLARE(struct element_kernels, element_kernels);
