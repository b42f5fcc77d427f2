/* Heavy-edge matching (Karypis and Kumar 1998), in the blocks' own order: that keeps a grid's blocks rectangular. */
#include "sched/coarsen.h"

#include <stdlib.h>

#include "base/alloc.h"

#define NONE (-1)
#define LEAST_SHRINKAGE 0.9

/* The blocks merged into one are chained from the first of them. */
struct merger {
	int32_t count;
	int32_t *merged_into, *first, *next;
};

static int32_t *filled(int32_t count, int32_t value)
{
	int32_t *array = alloc(count, sizeof *array);

	for (int32_t i = 0; i < count; i++)
		array[i] = value;
	return array;
}

static int32_t best_partner(const struct level *fine, const struct merger *merger, int32_t block, double max_work)
{
	const struct blocks *blocks = &fine->blocks;
	int32_t best = NONE;
	double best_rating = -1;

	for (int32_t edge = blocks->first_edge[block]; edge < blocks->first_edge[block + 1]; edge++) {
		int32_t other = blocks->neighbour[edge];
		double work = blocks->work[block] + blocks->work[other];

		if (merger->merged_into[other] != NONE || work > max_work || fine->map[other] != fine->map[block] ||
		    (fine->old && fine->old[other] != fine->old[block]))
			continue;

		double rating = blocks->traffic[edge] * blocks->traffic[edge] / (work + 1e-9 * max_work);

		if (rating > best_rating) {
			best_rating = rating;
			best = other;
		}
	}
	return best;
}

static void join(struct merger *merger, int32_t block, int32_t merged)
{
	merger->merged_into[block] = merged;
	merger->next[block] = merger->first[merged];
	merger->first[merged] = block;
}

static int32_t open_block(struct merger *merger)
{
	merger->first[merger->count] = NONE;
	return merger->count++;
}

static void match(const struct level *fine, double max_work, const bool *settled, int32_t workers,
		  struct merger *merger)
{
	int32_t *whole_worker = filled(workers, NONE);

	for (int32_t block = 0; block < fine->blocks.count; block++) {
		if (settled && settled[fine->old[block]]) {
			int32_t *merged = &whole_worker[fine->old[block]];

			if (*merged == NONE)
				*merged = open_block(merger);
			join(merger, block, *merged);
		} else if (merger->merged_into[block] == NONE) {
			int32_t partner = best_partner(fine, merger, block, max_work), merged = open_block(merger);

			join(merger, block, merged);
			if (partner != NONE)
				join(merger, partner, merged);
		}
	}
	free(whole_worker);
}

static struct blocks contract(const struct blocks *fine, const struct merger *merger)
{
	struct blocks coarse = blocks_create(merger->count, fine->first_edge[fine->count]);
	int32_t *edge_to = filled(merger->count, NONE);
	int32_t edges = 0;

	for (int32_t merged = 0; merged < merger->count; merged++) {
		for (int32_t block = merger->first[merged]; block != NONE; block = merger->next[block]) {
			coarse.work[merged] += fine->work[block];
			coarse.size[merged] += fine->size[block];
			for (int32_t edge = fine->first_edge[block]; edge < fine->first_edge[block + 1]; edge++) {
				int32_t other = merger->merged_into[fine->neighbour[edge]];

				if (other == merged)
					continue;
				if (edge_to[other] >= coarse.first_edge[merged]) {
					coarse.traffic[edge_to[other]] += fine->traffic[edge];
					continue;
				}
				edge_to[other] = edges;
				coarse.neighbour[edges] = other;
				coarse.traffic[edges++] = fine->traffic[edge];
			}
		}
		coarse.first_edge[merged + 1] = edges;
	}
	free(edge_to);
	return coarse;
}

static int32_t *inherit(const int32_t *map, const struct merger *merger)
{
	int32_t *inherited = alloc(merger->count, sizeof *inherited);

	for (int32_t merged = 0; merged < merger->count; merged++)
		inherited[merged] = map[merger->first[merged]];
	return inherited;
}

bool coarsen(const struct level *fine, double max_work, const bool *settled, int32_t workers, struct level *coarse)
{
	struct merger merger = {
		.merged_into = filled(fine->blocks.count, NONE),
		.first = NEW(int32_t, fine->blocks.count),
		.next = NEW(int32_t, fine->blocks.count),
	};

	match(fine, max_work, settled, workers, &merger);

	bool shrank = merger.count < LEAST_SHRINKAGE * fine->blocks.count;

	if (shrank) {
		coarse->blocks = contract(&fine->blocks, &merger);
		coarse->map = inherit(fine->map, &merger);
		coarse->old = fine->old ? inherit(fine->old, &merger) : NULL;
		coarse->merged_into = merger.merged_into;
	} else {
		free(merger.merged_into);
	}
	free(merger.first);
	free(merger.next);
	return shrank;
}

void coarsen_undo(struct level *coarse, struct level *fine)
{
	for (int32_t block = 0; block < fine->blocks.count; block++)
		fine->map[block] = coarse->map[coarse->merged_into[block]];
	blocks_free(&coarse->blocks);
	free(coarse->map);
	free(coarse->old);
	free(coarse->merged_into);
}
