#include "sched/mapping.h"

#include <stdlib.h>

#include "base/alloc.h"

static inline double migration_time(const struct mapping *mapping, int32_t block, int32_t worker)
{
	if (!mapping->old)
		return 0;
	return mapping->blocks->size[block] * mapping_delay(mapping, mapping->old[block], worker);
}

/* Adds (sign 1) or removes (sign -1) all that the block brings to its worker, except traffic. */
static inline void account(struct mapping *mapping, int32_t block, int sign)
{
	int32_t worker = mapping->map[block];
	struct worker_load *load = &mapping->load[worker];

	load->blocks += sign;
	load->work += sign * mapping->blocks->work[block];
	load->size += sign * mapping->blocks->size[block];
	if (mapping->old && mapping->old[block] != worker) {
		mapping->migration_time += sign * migration_time(mapping, block, worker);
		mapping->moved_size += sign * mapping->blocks->size[block];
	}
}

/* Charges that share of the block's cut edges to both their ends. */
static inline void account_traffic(struct mapping *mapping, int32_t block, double share)
{
	const struct blocks *blocks = mapping->blocks;
	int32_t worker = mapping->map[block];
	double total = 0;

	for (int32_t edge = blocks->first_edge[block]; edge < blocks->first_edge[block + 1]; edge++) {
		int32_t other = mapping->map[blocks->neighbour[edge]];

		if (other == worker)
			continue;

		double time = share * blocks->traffic[edge] * mapping_delay(mapping, worker, other);

		mapping->load[other].traffic_time += time;
		total += time;
	}
	mapping->load[worker].traffic_time += total;
	mapping->traffic_time += total;
}

static void link_block(struct mapping *mapping, int32_t block)
{
	int32_t *first = &mapping->load[mapping->map[block]].first_block;

	mapping->next_block[block] = *first;
	mapping->previous_block[block] = MAPPING_END;
	if (*first != MAPPING_END)
		mapping->previous_block[*first] = block;
	*first = block;
}

static void unlink_block(struct mapping *mapping, int32_t block)
{
	int32_t next = mapping->next_block[block], previous = mapping->previous_block[block];

	if (next != MAPPING_END)
		mapping->previous_block[next] = previous;
	if (previous != MAPPING_END)
		mapping->next_block[previous] = next;
	else
		mapping->load[mapping->map[block]].first_block = next;
}

struct mapping mapping_create(const struct blocks *blocks, const struct goal *goal, const int32_t *old,
			      const int32_t *map)
{
	struct mapping mapping = {
		.blocks = blocks,
		.goal = goal,
		.old = old,
		.map = blocks_copy_map(blocks, NULL, map),
		.workers = (int32_t)goal->cluster->workers.count,
		.delay = 1 / goal->cluster->throughput,
		.load = NEW(struct worker_load, goal->cluster->workers.count),
		.next_block = NEW(int32_t, blocks->count),
		.previous_block = NEW(int32_t, blocks->count),
	};

	for (int32_t worker = 0; worker < mapping.workers; worker++)
		mapping.load[worker].first_block = MAPPING_END;
	for (int32_t block = 0; block < blocks->count; block++) {
		link_block(&mapping, block);
		account(&mapping, block, 1);
		account_traffic(&mapping, block, 0.5);
	}
	return mapping;
}

void mapping_free(struct mapping *mapping)
{
	free(mapping->map);
	free(mapping->load);
	free(mapping->next_block);
	free(mapping->previous_block);
	free(mapping->journal.items);
}

double mapping_price(const struct mapping *mapping, int32_t block, int32_t to)
{
	const struct blocks *blocks = mapping->blocks;
	int32_t from = mapping->map[block];
	double traffic_time = 0;

	for (int32_t edge = blocks->first_edge[block]; edge < blocks->first_edge[block + 1]; edge++) {
		int32_t other = mapping->map[blocks->neighbour[edge]];

		traffic_time += blocks->traffic[edge] *
				(mapping_delay(mapping, to, other) - mapping_delay(mapping, from, other));
	}
	return mapping->goal->traffic_price * traffic_time + migration_time(mapping, block, to) -
	       migration_time(mapping, block, from);
}

static void relocate(struct mapping *mapping, int32_t block, int32_t to)
{
	mapping->effort += 1 + mapping->blocks->first_edge[block + 1] - mapping->blocks->first_edge[block];
	account(mapping, block, -1);
	account_traffic(mapping, block, -1);
	unlink_block(mapping, block);
	mapping->map[block] = to;
	link_block(mapping, block);
	account(mapping, block, 1);
	account_traffic(mapping, block, 1);
}

void mapping_move(struct mapping *mapping, int32_t block, int32_t to)
{
	PUSH(&mapping->journal, (struct move){ block, mapping->map[block] });
	relocate(mapping, block, to);
}

void mapping_undo(struct mapping *mapping, size_t moves)
{
	while (mapping->journal.count > moves) {
		struct move move = mapping->journal.items[--mapping->journal.count];

		relocate(mapping, move.block, move.from);
	}
}

int32_t mapping_slowest(const struct mapping *mapping)
{
	int32_t slowest = 0;
	double longest = 0;

	for (int32_t worker = 0; worker < mapping->workers; worker++) {
		if (mapping_time(mapping, worker) > longest) {
			longest = mapping_time(mapping, worker);
			slowest = worker;
		}
	}
	return slowest;
}

struct map_cost mapping_cost(const struct mapping *mapping)
{
	struct map_cost cost = {
		.step_time = mapping_time(mapping, mapping_slowest(mapping)),
		.migration_time = mapping->migration_time,
		.moved_size = mapping->moved_size,
	};

	for (int32_t worker = 0; worker < mapping->workers; worker++) {
		double compute_time = mapping->load[worker].work / mapping_speed(mapping, worker);

		if (compute_time > cost.compute_time)
			cost.compute_time = compute_time;
		if (mapping_oversize(mapping, worker) > 0)
			cost.excess_size += mapping_oversize(mapping, worker);
	}
	return cost;
}
