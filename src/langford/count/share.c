#include "count/share.h"
#include "base/progress.h"
#include "count/slice.h"
#include "par/threads.h"
#include <math.h>

/*
 * A task is cut into pieces by fixing more signs, from the middle outward.  Stored shares depend on these numbers,
 * and on all of symmetric_piece(): see langford-tasks(5).
 */
enum {
	SYMMETRIES = 8,
	PART_SIGNS = 3,    /* tell apart the members of an orbit */
	FEWEST_FIXED = 14, /* with fewer, too many pieces are their own mirror images */
	FEWEST_FREE = 16,
	MOST_FREE = 30,
};
#define TERMS_PER_S 4e9

struct cut {
	int positions;
	uint64_t task_signs, piece_positions;
	uint64_t fixed_positions; /* the task's and the piece's */
	uint64_t part_positions;  /* none if symmetry is not used */
};

static uint64_t from_ends(int positions, int j)
{
	return bit(j % 2 ? positions - 1 - j / 2 : j / 2);
}

static uint64_t mirrored(uint64_t signs, int positions)
{
	uint64_t image = 0;

	for (; signs; signs &= signs - 1)
		image |= bit(positions - 1 - __builtin_ctzll(signs));
	return image;
}

static struct cut cut_task(const struct problem *problem, struct task task, bool use_symmetry)
{
	struct cut cut = { .positions = 2 * problem->pairs };
	int inward = task.depth, outward = cut.positions;

	for (int j = 0; j < task.depth; j++) {
		cut.task_signs |= task.number & bit(j) ? from_ends(cut.positions, j) : 0;
		cut.fixed_positions |= from_ends(cut.positions, j);
	}
	if (inward % 2)
		cut.piece_positions |= from_ends(cut.positions, inward++);
	while (outward - inward > MOST_FREE ||
	       (outward - inward > FEWEST_FREE && inward + cut.positions - outward < FEWEST_FIXED)) {
		cut.piece_positions |= from_ends(cut.positions, --outward);
		cut.piece_positions |= from_ends(cut.positions, --outward);
	}
	cut.fixed_positions |= cut.piece_positions;
	if (use_symmetry && cut.fixed_positions && outward - inward >= PART_SIGNS)
		for (int k = 0; k < PART_SIGNS; k++)
			cut.part_positions |= from_ends(cut.positions, --outward);
	return cut;
}

/* The bits of the index, put at the positions. */
static uint64_t spread(uint64_t index, uint64_t positions)
{
	uint64_t signs = 0;

	for (; index; index >>= 1, positions &= positions - 1)
		signs |= index & 1 ? positions & -positions : 0;
	return signs;
}

/*
 * Negating all signs or every second one, and mirroring, change no term.  So the 2, 4 or 8 pieces of an orbit have one
 * sum: each computes its own eighths of the least of them, and counts those for the whole orbit.
 */
static struct wide symmetric_piece(struct slicer *slicer, const struct cut *cut, uint64_t signs)
{
	const uint64_t negations[] = { 0, UINT64_MAX, 0x5555555555555555, 0xaaaaaaaaaaaaaaaa };
	uint64_t images[] = { signs, mirrored(signs, cut->positions) }, least = signs;
	int below = 0, same = 0;
	struct wide sum = wide_from(0);

	for (int s = 0; s < SYMMETRIES; s++) {
		uint64_t image = images[s / 4] ^ (negations[s % 4] & cut->fixed_positions);

		least = image < least ? image : least;
		below += image < signs;
		same += image == signs;
	}
	for (int part = below; part < below + same; part++)
		sum = wide_add(sum, slice_sum(slicer, least | spread(part, cut->part_positions)));
	return wide_times(sum, SYMMETRIES / same);
}

static struct wide sum_pieces(const struct problem *problem, const struct cut *cut, int threads)
{
	uint64_t free_positions = low_bits(cut->positions) & ~cut->fixed_positions & ~cut->part_positions;
	uint64_t pieces = bit(__builtin_popcountll(cut->piece_positions));
	double terms = ldexp((double)pieces, __builtin_popcountll(free_positions));
	struct wide total = wide_from(0);

	threads_choose(threads, terms / TERMS_PER_S);
	progress_start("summing", (double)pieces);
#pragma omp parallel
	{
		struct slicer *slicer = slicer_new(problem, free_positions);
		struct wide sum = wide_from(0);

#pragma omp for schedule(dynamic) nowait
		for (uint64_t piece = 0; piece < pieces; piece++) {
			uint64_t signs = cut->task_signs | spread(piece, cut->piece_positions);

			sum = wide_add(sum, cut->part_positions ? symmetric_piece(slicer, cut, signs)
								: slice_sum(slicer, signs));
			progress_add(1);
		}
#pragma omp critical
		total = wide_add(total, sum);
		slicer_free(slicer);
	}
	progress_end();
	stats_work(terms, "terms");
	return total;
}

struct wide task_raw_sum(const struct problem *problem, struct task task, int threads)
{
	struct cut cut = cut_task(problem, task, false);

	return sum_pieces(problem, &cut, threads);
}

struct wide task_share(const struct problem *problem, struct task task, int threads)
{
	struct cut cut = cut_task(problem, task, true);

	/* Where parity forbids a pairing, negating every second sign negates the terms: the symmetry would mislead. */
	return problem_is_feasible(problem) ? sum_pieces(problem, &cut, threads) : wide_from(0);
}

bool pairings_from_total(const struct problem *problem, struct wide total, bool count_mirrors, struct wide *pairings)
{
	if (wide_is_negative(total) || wide_divide(&total, bit(problem->pairs)) ||
	    wide_divide(&total, bit(problem->pairs)))
		return false;

	struct wide halved = wide_add(total, wide_from(problem_has_palindrome(problem)));
	if (wide_divide(&halved, 2))
		return false;
	*pairings = count_mirrors ? total : halved;
	return true;
}
