#include "sched/blocks.h"

#include <stdlib.h>

#include "base/alloc.h"

struct blocks blocks_create(int32_t count, int32_t edge_ends)
{
	return (struct blocks){
		.count = count,
		.first_edge = alloc_aligned((size_t)count + 1, sizeof(int32_t)),
		.neighbour = alloc_aligned(edge_ends, sizeof(int32_t)),
		.traffic = alloc_aligned(edge_ends, sizeof(double)),
		.work = alloc_aligned(count, sizeof(double)),
		.size = alloc_aligned(count, sizeof(double)),
	};
}

void blocks_free(struct blocks *blocks)
{
	free(blocks->first_edge);
	free(blocks->neighbour);
	free(blocks->traffic);
	free(blocks->work);
	free(blocks->size);
	*blocks = (struct blocks){ 0 };
}

static double total(const double *value, int32_t count)
{
	double sum = 0;

	for (int32_t i = 0; i < count; i++)
		sum += value[i];
	return sum;
}

double blocks_total_work(const struct blocks *blocks)
{
	return total(blocks->work, blocks->count);
}

double blocks_total_size(const struct blocks *blocks)
{
	return total(blocks->size, blocks->count);
}

double blocks_total_traffic(const struct blocks *blocks)
{
	return total(blocks->traffic, blocks->first_edge[blocks->count]) / 2;
}

double blocks_cut(const struct blocks *blocks, const int32_t *map)
{
	double cut = 0;

	for (int32_t block = 0; block < blocks->count; block++)
		for (int32_t edge = blocks->first_edge[block]; edge < blocks->first_edge[block + 1]; edge++)
			if (map[blocks->neighbour[edge]] != map[block])
				cut += blocks->traffic[edge];
	return cut / 2;
}

int32_t *blocks_copy_map(const struct blocks *blocks, int32_t *to, const int32_t *from)
{
	if (!to)
		to = alloc(blocks->count, sizeof *to);
	for (int32_t block = 0; block < blocks->count; block++)
		to[block] = from[block];
	return to;
}
