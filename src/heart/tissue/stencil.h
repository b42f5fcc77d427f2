/* The diffusion stencil as the kernels see it.  Voltages are packed: tissue nodes only, row after row.
 * This header is shared with CUDA. */
#pragma once
#include <stdint.h>

/* The first three edges of a node run along the axes; the other six are the diagonals that fibres need. */
enum { AXIS_EDGES = 3, ALL_EDGES = 9 };
enum { AHEAD, BEHIND };

/* Vector loops may run this many nodes past the end of a span. */
enum { STENCIL_OVERSHOOT = 16 };

/* In links: bit k says that edge k has a node behind; the bits from here up hold 1 / the node's share of a voxel. */
enum { LINK_VOLUME_SHIFT = 12 };

/* Nodes of one row whose neighbours lie at the same offsets in the packed array.  Where a node lacks a neighbour, the
 * offset still reaches some number, which gets no weight.  In a uniform box a span's offsets along x are those of its
 * two ends, and at a face they point back inside: these are the mirror ghosts. */
struct span {
	int64_t first, count;
	int64_t offset[ALL_EDGES][2];
};

struct stencil {
	int edges; /* AXIS_EDGES or ALL_EDGES; 0 for a uniform box, which needs only axis_rate */
	double axis_rate_per_ms[3];
	const float
		*rate_per_ms; /* of edge k from node i ahead, at k * rate_stride + i; symmetric, so V is conserved */
	int64_t rate_stride;
	const uint32_t *links;
	const struct span *spans;
};
