#include "steal/shares.h"
#include "io/chunkmap.h"
#include <stdlib.h>

enum { MOST_BLOCK = 64, LEAST_ROUNDS = 256 };

static struct shares shares_even(uint64_t total, int rank_count, bool in_turn)
{
	uint64_t block = total / rank_count / LEAST_ROUNDS;

	block = block < 1 ? 1 : block > MOST_BLOCK ? MOST_BLOCK : block;
	return (struct shares){ .total = total, .rank_count = rank_count, .block = in_turn ? block : 0 };
}

static struct shares shares_planned(const struct chunkmap *map, const struct remainder *remainder, int rank_count)
{
	struct shares shares = { .rank_count = rank_count };
	size_t *filled = NEW(size_t, rank_count);

	shares.stretches = NEW(struct planned_stretch, map->count + rank_count);
	shares.first_stretch = NEW(size_t, rank_count + 1);
	for (size_t i = 0; i < map->count; i++)
		shares.first_stretch[map->chunk[i].rank + 1]++;
	for (int rank = 0; rank < rank_count; rank++)
		shares.first_stretch[rank + 1] += shares.first_stretch[rank] + 1;
	for (const struct chunk *chunk = map->chunk; chunk < map->chunk + map->count; chunk++) {
		struct planned_stretch *stretch =
			&shares.stretches[shares.first_stretch[chunk->rank] + filled[chunk->rank]++];

		stretch->position = remainder_position(remainder, chunk->offset);
		shares.total = remainder_position(remainder, chunk->offset + chunk->count);
		stretch[1].before = stretch->before + shares.total - stretch->position;
	}
	free(filled);
	return shares;
}

int shares_choose(struct shares *shares, const struct settings *s, uint64_t task_count,
		  const struct remainder *remainder, int rank_count, struct error *e)
{
	struct chunkmap map;

	if (!s->plan) {
		*shares = shares_even(remainder_position(remainder, task_count), rank_count, s->keep_order);
		return 0;
	}
	if (chunkmap_read(&map, s->plan, task_count, rank_count, e))
		return -1;
	*shares = shares_planned(&map, remainder, rank_count);
	chunkmap_free(&map);
	return 0;
}

void shares_free(struct shares *shares)
{
	free(shares->stretches);
	free(shares->first_stretch);
}

static uint64_t stretch_start(const struct shares *shares, uint64_t rank)
{
	uint64_t longer = shares->total % shares->rank_count;

	return rank * (shares->total / shares->rank_count) + (rank < longer ? rank : longer);
}

uint64_t shares_size(const struct shares *shares, int rank)
{
	if (shares->stretches)
		return shares->stretches[shares->first_stretch[rank + 1] - 1].before;
	if (!shares->block)
		return stretch_start(shares, rank + 1) - stretch_start(shares, rank);

	uint64_t round = shares->block * shares->rank_count, rest = shares->total % round, start = rank * shares->block;
	uint64_t last = rest < start ? 0 : rest - start;

	return shares->total / round * shares->block + (last < shares->block ? last : shares->block);
}

uint64_t shares_position(const struct shares *shares, int rank, uint64_t i)
{
	if (shares->block)
		return (i / shares->block * shares->rank_count + rank) * shares->block + i % shares->block;
	if (!shares->stretches)
		return stretch_start(shares, rank) + i;

	size_t low = shares->first_stretch[rank], high = shares->first_stretch[rank + 1] - 1;

	while (high - low > 1) {
		size_t middle = (low + high) / 2;

		*(shares->stretches[middle].before <= i ? &low : &high) = middle;
	}
	return shares->stretches[low].position + i - shares->stretches[low].before;
}
