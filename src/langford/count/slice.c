#include "count/slice.h"
#include "base/alloc.h"
#include "count/block.h"
#include <math.h>
#include <stdlib.h>

struct slicer {
	struct block block;
	struct cross crosses[MOST_PAIRS];
	struct block_plan plan;
	struct problem problem;
	uint64_t free_positions, inner_positions;
	uint64_t lane_signs[BLOCK_LANES], step_signs[BLOCK_STEPS];
	uint64_t signs;           /* those that the block stands at */
	enum precision precision; /* the one to try first */
	int halvings;
	bool has_blocks;
};

static int factor_at(int positions, int difference, uint64_t signs)
{
	int products = positions > difference ? positions - difference : 0;

	return products - 2 * __builtin_popcountll((signs ^ signs >> difference) & low_bits(products));
}

static int sign_of_all(uint64_t signs)
{
	return __builtin_parityll(signs) ? -1 : 1;
}

struct wide slice_sum_slowly(const struct problem *problem, uint64_t free_positions, uint64_t fixed_signs)
{
	enum { FACTORS_PER_LIMB = 10 };
	struct wide sum = wide_from(0);
	uint64_t free_signs = 0;

	do {
		uint64_t signs = fixed_signs | free_signs;
		struct wide term = wide_from(sign_of_all(signs));

		for (int first = 0; first < problem->pairs; first += FACTORS_PER_LIMB) {
			int64_t product = 1;

			for (int i = first; i < first + FACTORS_PER_LIMB && i < problem->pairs; i++)
				product *= factor_at(2 * problem->pairs, problem->difference[i], signs);
			term = wide_times(term, product);
		}
		sum = wide_add(sum, term);
		free_signs = (free_signs - free_positions) & free_positions;
	} while (free_signs);
	return sum;
}

static int halved_factor_at(const struct block_plan *plan, int difference, uint64_t signs)
{
	return factor_at(plan->positions, difference, signs) / (difference % 2 ? 1 : 2);
}

/* Of the factors not yet dealt.  A factor is greatest when all the signs are 1. */
static int largest_factor(const struct block_plan *plan, uint64_t differences)
{
	int largest = __builtin_ctzll(differences);

	for (; differences; differences &= differences - 1)
		if (halved_factor_at(plan, __builtin_ctzll(differences), 0) > halved_factor_at(plan, largest, 0))
			largest = __builtin_ctzll(differences);
	return largest;
}

/* Deal the factors, largest first: one to each group, then each to the least product.  Fails if one overflows. */
static bool try_groups(struct block_plan *plan, const struct problem *problem, int groups)
{
	uint64_t undealt = problem_difference_set(problem), members[MOST_PAIRS] = { 0 };
	int bound[MOST_PAIRS] = { 0 }, count = 0;

	while (undealt) {
		int difference = largest_factor(plan, undealt), size = halved_factor_at(plan, difference, 0), least = 0;

		for (int g = 1; g < groups; g++)
			least = bound[g] < bound[least] ? g : least;
		bound[least] = (bound[least] ? bound[least] : 1) * (size ? size : 1);
		if (bound[least] > INT16_MAX)
			return false;
		members[least] |= bit(difference);
		undealt ^= bit(difference);
	}
	for (int g = 0; g < groups; g++) {
		for (; members[g]; members[g] &= members[g] - 1)
			plan->difference[count++] = __builtin_ctzll(members[g]);
		plan->group_end[g] = count;
	}
	plan->groups = groups;
	return true;
}

/* Takes the lowest or the highest of the positions, and lists their values in Gray-code order. */
static void take_signs(uint64_t *positions, bool highest, int count, uint64_t *patterns)
{
	patterns[0] = 0;
	for (int k = 0; k < count; k++) {
		uint64_t taken = bit(highest ? 63 - __builtin_clzll(*positions) : __builtin_ctzll(*positions));

		*positions ^= taken;
		for (int i = 0; i < 1 << k; i++)
			patterns[(1 << k) + i] = patterns[(1 << k) - 1 - i] | taken;
	}
}

static void set_column(struct edge *edge, int step, int value)
{
	edge->value[BLOCK_LANES + 2 * step] = edge->value[BLOCK_LANES + 2 * step + 1] = (int16_t)value;
}

/* With all the outer signs at 1. */
static void lay_out_factor(struct slicer *slicer, int i, uint64_t lane_positions)
{
	const struct block_plan *plan = &slicer->plan;
	struct edge *edge = &slicer->block.factor[i];
	int difference = plan->difference[i];
	bool crossed = lane_positions << difference & slicer->inner_positions & ~lane_positions;

	for (int lane = 0; lane < BLOCK_LANES; lane++)
		edge->value[lane] = (int16_t)halved_factor_at(plan, difference, slicer->lane_signs[lane]);
	for (int step = 0; step < BLOCK_STEPS; step++) {
		int column = halved_factor_at(plan, difference, slicer->step_signs[step]) - edge->value[0];

		set_column(edge, step, column);
		for (int lane = 0; crossed && lane < BLOCK_LANES; lane++) {
			int whole =
				halved_factor_at(plan, difference, slicer->step_signs[step] | slicer->lane_signs[lane]);

			slicer->crosses[i].value[step][lane] = (int16_t)(whole - edge->value[lane] - column);
		}
	}
	slicer->plan.cross[i] = crossed ? &slicer->crosses[i] : NULL;
	slicer->halvings += difference % 2 == 0;
}

static void lay_out_sign(struct slicer *slicer, int position)
{
	struct edge *edge = &slicer->block.sign[position];

	for (int lane = 0; lane < BLOCK_LANES; lane++)
		edge->value[lane] = slicer->lane_signs[lane] & bit(position) ? -1 : 1;
	for (int step = 0; step < BLOCK_STEPS; step++)
		set_column(edge, step, slicer->step_signs[step] & bit(position) ? -2 : 0);
}

struct slicer *slicer_new(const struct problem *problem, uint64_t free_positions)
{
	struct slicer *slicer = alloc_aligned(1, sizeof *slicer);
	uint64_t outer = free_positions;

	slicer->problem = *problem;
	slicer->free_positions = free_positions;
	slicer->has_blocks = __builtin_popcountll(free_positions) >= LANE_SIGNS + STEP_SIGNS;
	if (!slicer->has_blocks)
		return slicer;

	/* Far apart, few differences join them. */
	take_signs(&outer, false, LANE_SIGNS, slicer->lane_signs);
	uint64_t lane_positions = free_positions ^ outer;
	take_signs(&outer, true, STEP_SIGNS, slicer->step_signs);
	slicer->inner_positions = free_positions ^ outer;

	slicer->plan.step_positions = slicer->inner_positions ^ lane_positions;
	slicer->plan.pairs = problem->pairs;
	slicer->plan.positions = 2 * problem->pairs;
	for (int groups = 2; !try_groups(&slicer->plan, problem, groups);)
		groups += 2;
	for (int i = 0; i < problem->pairs; i++)
		lay_out_factor(slicer, i, lane_positions);
	for (int position = 0; position < slicer->plan.positions; position++)
		lay_out_sign(slicer, position);
	return slicer;
}

void slicer_free(struct slicer *slicer)
{
	free(slicer);
}

static void move_to(struct slicer *slicer, const struct block_kernel *kernel, uint64_t signs)
{
	for (uint64_t changed = slicer->signs ^ signs; changed; changed &= changed - 1)
		kernel->flip(&slicer->block, &slicer->plan, __builtin_ctzll(changed));
	slicer->signs = signs;
}

/*
 * The magnitude up to which each precision is exact.  A term meets at most 128 roundings on its way into the sum: one
 * for each group, step and lane.  The error must stay below half the modulus, and is held to a quarter.
 */
static const double greatest_magnitude[PRECISIONS] = {
	[FLOAT_AND_32_BITS] = 0x1p30 / (128 * 0x1p-24),
	[DOUBLE_AND_32_BITS] = 0x1p30 / (128 * 0x1p-53),
	[DOUBLE_AND_64_BITS] = 0x1p62 / (128 * 0x1p-53),
};
_Static_assert(MOST_PAIRS + BLOCK_STEPS + BLOCK_LANES <= 128, "the bound on roundings holds");

static bool sum_block_exactly(struct slicer *slicer, const struct block_kernel *kernel, __int128 *exact)
{
	for (enum precision precision = slicer->precision; precision < PRECISIONS; precision++) {
		struct block_sum sum = kernel->sum(&slicer->block, &slicer->plan, precision);

		if (!(sum.magnitude < greatest_magnitude[precision]))
			continue;
		/* Neighbouring blocks are alike. */
		slicer->precision = precision - (precision && 8 * sum.magnitude < greatest_magnitude[precision - 1]);
		*exact = fabs(sum.estimate) < 0x1p62 ? (int64_t)sum.estimate : (__int128)sum.estimate;
		uint64_t error = sum.low_bits - (uint64_t)*exact;
		*exact += precision == DOUBLE_AND_64_BITS ? (int64_t)error : (int32_t)error;
		return true;
	}
	return false;
}

struct wide slice_sum(struct slicer *slicer, uint64_t fixed_signs)
{
	if (!slicer->has_blocks)
		return slice_sum_slowly(&slicer->problem, slicer->free_positions, fixed_signs);

	const struct block_kernel *kernel = ISA_PICK(block_kernel);
	uint64_t outer = slicer->free_positions ^ slicer->inner_positions, order[MOST_POSITIONS] = { 0 };
	struct wide halved = wide_from(0), huge = wide_from(0);
	int outer_count = 0;

	for (; outer; outer &= outer - 1)
		order[outer_count++] = outer & -outer;
	for (uint64_t done = 0, signs = fixed_signs; done < bit(outer_count); signs ^= order[__builtin_ctzll(++done)]) {
		__int128 sum;

		move_to(slicer, kernel, signs);
		if (sum_block_exactly(slicer, kernel, &sum))
			halved = wide_add(halved, wide_from(sign_of_all(signs) * sum));
		else
			huge = wide_add(huge, slice_sum_slowly(&slicer->problem, slicer->inner_positions, signs));
	}
	return wide_add(huge, wide_times(halved, (int64_t)1 << slicer->halvings));
}
