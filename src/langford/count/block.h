/*
 * Godfrey's sum, a block of 2048 terms at a time.  Five signs run across the lanes and six more down the steps, both
 * in Gray-code order, so that a term's sign alternates either way.  Each factor is quadratic in the signs, and so is
 *
 *	row[lane] + column[step] + cross[step][lane]
 *
 * where cross never changes, and is zero unless the factor's difference joins a lane's position to a step's.
 */
#pragma once
#include "count/problem.h"
#include "par/isa.h"

enum { LANE_SIGNS = 5, STEP_SIGNS = 6, BLOCK_LANES = 1 << LANE_SIGNS, BLOCK_STEPS = 1 << STEP_SIGNS };

/* One number for each lane, then one for each step, twice over: a 32-bit word is the cheaper to broadcast. */
enum { EDGE_SIZE = BLOCK_LANES + 2 * BLOCK_STEPS };
struct edge {
	_Alignas(64) int16_t value[EDGE_SIZE];
};

struct cross {
	_Alignas(64) int16_t value[BLOCK_STEPS][BLOCK_LANES];
};

/* What is the same in all blocks.  Factors of even difference are even, and are halved. */
struct block_plan {
	int pairs, positions;
	uint64_t step_positions;
	int difference[MOST_PAIRS]; /* in the order of multiplying */
	const struct cross *cross[MOST_PAIRS];
	/* The factors come in an even number of groups, and the product of each fits in 16 bits. */
	int groups, group_end[MOST_PAIRS];
};

struct block {
	struct edge factor[MOST_PAIRS]; /* row and column */
	/* The sign at each position across the lanes, and how it differs down the steps from the first step's. */
	struct edge sign[MOST_POSITIONS];
};

/*
 * A sum is taken twice: modulo a power of two, and rounded.  Together they give it exactly, provided the terms are
 * small enough for the rounding error to stay within the modulus.  Most are far below their greatest possible size.
 */
enum precision { FLOAT_AND_32_BITS, DOUBLE_AND_32_BITS, DOUBLE_AND_64_BITS, PRECISIONS };

struct block_sum {
	uint64_t low_bits;
	double estimate, magnitude; /* the sum of the terms, and of their sizes */
};

struct block_kernel {
	/* Negate a sign that is neither a lane's nor a step's. */
	void (*flip)(struct block *, const struct block_plan *, int position);
	struct block_sum (*sum)(const struct block *, const struct block_plan *, enum precision);
};
ISA_DECLARE(struct block_kernel, block_kernel);
