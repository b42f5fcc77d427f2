#include "sched/shed.h"

#include <float.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "sched/frontier.h"

#define NOBODY (-1)
#define FEW_BLOCKS 32            /* a worker with no more has no shape worth keeping: any block may go */
#define NEIGHBOUR_BONUS 3        /* extending a border cuts about a third of what a new island does */
#define DISPLACE_ATTEMPTS 200    /* per block that must go */
#define DISPLACE_MAX_BLOCKS 1000 /* a worker with more has small ones, and its trouble is not packing */
#define DISPLACE_PASSES 50       /* the effort, for all blocks */
#define DISPLACE_FREE_EFFORT 100000

struct shedding {
	struct mapping *mapping;
	int32_t giver, taker;
	struct frontier frontier;
	struct heap growing, seeds;
	int32_t *hops;    /* by block: from where its piece began */
	int32_t *touches; /* by worker: 1 + the last giver that bordered on it */
	double hop_price; /* keeps pieces round: by price alone they creep along the giver's rim */
	double work_per_size;
	int64_t last_effort; /* where displacing gives up */
};

/* The work that the worker must lose or, if negative, can still take. */
static double surplus(const struct shedding *shedding, int32_t worker)
{
	double by_time = mapping_overtime(shedding->mapping, worker) * mapping_speed(shedding->mapping, worker);
	double by_size = mapping_oversize(shedding->mapping, worker) * shedding->work_per_size;

	return by_time > by_size ? by_time : by_size;
}

/* What moving the block costs for each unit of the giver's surplus that it removes. */
static double unit_price(const struct shedding *shedding, int32_t block)
{
	const struct mapping *mapping = shedding->mapping;
	double relief = mapping_oversize(mapping, shedding->giver) > 0
				? mapping->blocks->size[block] * shedding->work_per_size
				: mapping->blocks->work[block];

	relief = fmin(relief, surplus(shedding, shedding->giver));
	return mapping_price(mapping, block, shedding->taker) / fmax(relief, FLT_MIN);
}

static void offer(struct shedding *shedding, int32_t block, int32_t hops)
{
	if (shedding->mapping->map[block] != shedding->giver || !mapping_movable(shedding->mapping, block) ||
	    frontier_took(&shedding->frontier, block))
		return;
	if (!frontier_knows(&shedding->frontier, block))
		shedding->hops[block] = hops;
	else if (mapping_is_hub(shedding->mapping, block))
		return;
	frontier_offer(&shedding->frontier, &shedding->growing, block,
		       unit_price(shedding, block) + shedding->hop_price * shedding->hops[block]);
}

static bool borders_on(const struct mapping *mapping, int32_t block, int32_t worker)
{
	const struct blocks *blocks = mapping->blocks;

	for (int32_t edge = blocks->first_edge[block]; edge < blocks->first_edge[block + 1]; edge++)
		if (mapping->map[blocks->neighbour[edge]] == worker)
			return true;
	return false;
}

static void start_piece(struct shedding *shedding)
{
	const struct mapping *mapping = shedding->mapping;
	const struct worker_load *load = &mapping->load[shedding->giver];

	shedding->mapping->effort += load->blocks;
	frontier_restart(&shedding->frontier);
	shedding->growing.count = shedding->seeds.count = 0;
	for (int32_t block = load->first_block; block != MAPPING_END; block = mapping->next_block[block]) {
		if (load->blocks <= FEW_BLOCKS || borders_on(mapping, block, shedding->taker))
			offer(shedding, block, 0);
		else
			heap_push(&shedding->seeds, unit_price(shedding, block), block);
	}
}

static bool try_move(struct shedding *shedding, int32_t block)
{
	struct mapping *mapping = shedding->mapping;

	mapping_move(mapping, block, shedding->taker);
	if (!mapping_overloaded(mapping, shedding->taker))
		return true;
	mapping_undo(mapping, mapping->journal.count - 1);
	return false;
}

/* Moves blocks until the giver is relieved or the taker is full.  Returns whether any moved. */
static bool hand_over_piece(struct shedding *shedding)
{
	const struct blocks *blocks = shedding->mapping->blocks;
	bool moved = false, refused = false;

	start_piece(shedding);
	while (mapping_overloaded(shedding->mapping, shedding->giver)) {
		if (!frontier_waits(&shedding->frontier, &shedding->growing)) {
			if (shedding->seeds.count == 0 || (moved && refused))
				break;
			offer(shedding, (int32_t)heap_pop(&shedding->seeds).id, 0);
			continue;
		}

		int32_t block = frontier_take(&shedding->frontier, &shedding->growing);

		if (!try_move(shedding, block)) {
			refused = true;
			continue;
		}
		moved = true;
		for (int32_t edge = blocks->first_edge[block]; edge < blocks->first_edge[block + 1]; edge++)
			offer(shedding, blocks->neighbour[edge], shedding->hops[block] + 1);
	}
	return moved;
}

/* Marks the giver's neighbours, and returns the work of its lightest block. */
static double survey_giver(struct shedding *shedding)
{
	const struct mapping *mapping = shedding->mapping;
	const struct blocks *blocks = mapping->blocks;
	double lightest = INFINITY;

	for (int32_t block = mapping->load[shedding->giver].first_block; block != MAPPING_END;
	     block = mapping->next_block[block]) {
		lightest = fmin(lightest, blocks->work[block]);
		for (int32_t edge = blocks->first_edge[block]; edge < blocks->first_edge[block + 1]; edge++)
			shedding->touches[mapping->map[blocks->neighbour[edge]]] = shedding->giver + 1;
	}
	return lightest;
}

/* The worker, with more than least_room, that takes the most for the least. */
static int32_t choose_taker(struct shedding *shedding, double least_room)
{
	const struct mapping *mapping = shedding->mapping;
	double lightest = survey_giver(shedding), wanted = fmax(surplus(shedding, shedding->giver), lightest);
	double best_merit = 0;
	int32_t best = NOBODY;

	for (int32_t worker = 0; worker < mapping->workers; worker++) {
		double room = -surplus(shedding, worker);

		if (room <= least_room ||
		    -mapping_overtime(mapping, worker) * mapping_speed(mapping, worker) < lightest)
			continue;

		double merit = (room < wanted ? room : 2 * wanted - wanted * wanted / room) /
			       mapping_delay(mapping, shedding->giver, worker);

		if (shedding->touches[worker] == shedding->giver + 1)
			merit *= NEIGHBOUR_BONUS;
		if (merit > best_merit) {
			best_merit = merit;
			best = worker;
		}
	}
	return best;
}

static bool relieve(struct shedding *shedding, int32_t giver)
{
	double least_room = 0;

	shedding->giver = giver;
	while (mapping_overloaded(shedding->mapping, giver)) {
		shedding->taker = choose_taker(shedding, least_room);
		if (shedding->taker == NOBODY)
			return false;
		if (!hand_over_piece(shedding))
			least_room = -surplus(shedding, shedding->taker) * 1.1;
	}
	return true;
}

/* Whether the worker could hold the block by giving up lighter ones. */
static bool could_make_room(const struct shedding *shedding, int32_t worker, int32_t block)
{
	const struct mapping *mapping = shedding->mapping;
	const double *work = mapping->blocks->work, *size = mapping->blocks->size;
	double overwork = mapping_overtime(mapping, worker) * mapping_speed(mapping, worker) + work[block];
	double oversize = mapping_oversize(mapping, worker) + size[block];

	for (int32_t other = mapping->load[worker].first_block; other != MAPPING_END;
	     other = mapping->next_block[other]) {
		if (work[other] < work[block] || size[other] < size[block]) {
			overwork -= work[other];
			oversize -= size[other];
		}
		if (overwork <= 0 && oversize <= 0)
			return true;
	}
	return overwork <= 0 && oversize <= 0;
}

static bool force_onto(struct shedding *shedding, int32_t block, int32_t worker)
{
	struct mapping *mapping = shedding->mapping;
	int32_t giver = mapping->map[block];
	size_t moves = mapping->journal.count;
	double before = surplus(shedding, giver);

	mapping_move(mapping, block, worker);
	if (relieve(shedding, worker) && surplus(shedding, giver) < before * (1 - 1e-6))
		return true;
	mapping_undo(mapping, moves);
	return false;
}

/* Forces one of the giver's blocks, the lightest if it can, onto a worker that then sheds lighter ones. */
static bool displace_one(struct shedding *shedding, int32_t giver)
{
	const struct mapping *mapping = shedding->mapping;
	const struct worker_load *load = &mapping->load[giver];
	int attempts_per_block = 1 + DISPLACE_ATTEMPTS / (load->blocks + 1);
	struct heap lightest = { 0 };
	bool done = false;

	for (int32_t block = load->first_block; block != MAPPING_END; block = mapping->next_block[block])
		heap_push(&lightest, mapping->blocks->work[block], block);
	for (int tried = 0;
	     !done && lightest.count > 0 && tried < DISPLACE_ATTEMPTS && mapping->effort < shedding->last_effort;
	     tried++) {
		int32_t block = (int32_t)heap_pop(&lightest).id;

		for (int32_t i = 1, attempts = 0; !done && i < mapping->workers && attempts < attempts_per_block; i++) {
			int32_t worker = (giver + i) % mapping->workers;

			if (mapping_overloaded(mapping, worker) || !could_make_room(shedding, worker, block))
				continue;
			attempts++;
			done = force_onto(shedding, block, worker);
		}
	}
	heap_free(&lightest);
	return done;
}

/* Stops at the first worker that cannot be helped: the goal is missed anyway. */
static void displace_all(struct shedding *shedding)
{
	const struct mapping *mapping = shedding->mapping;

	shedding->last_effort = mapping->effort + DISPLACE_PASSES * mapping_pass_effort(mapping) + DISPLACE_FREE_EFFORT;
	for (int32_t worker = 0; worker < mapping->workers; worker++)
		while (!relieve(shedding, worker))
			if (mapping->load[worker].blocks > DISPLACE_MAX_BLOCKS || !displace_one(shedding, worker))
				return;
}

static struct shedding shedding_create(struct mapping *mapping)
{
	const struct blocks *blocks = mapping->blocks;
	double work = blocks_total_work(blocks), size = blocks_total_size(blocks);
	double edge_price = mapping->goal->traffic_price * blocks_total_traffic(blocks) /
			    mapping->goal->cluster->throughput / (blocks->first_edge[blocks->count] / 2.0 + 1);

	return (struct shedding){
		.mapping = mapping,
		.frontier = frontier_create(blocks->count),
		.hops = NEW(int32_t, blocks->count),
		.touches = NEW(int32_t, mapping->workers),
		.hop_price = work > 0 ? edge_price * blocks->count / work : 0,
		.work_per_size = work > 0 && size > 0 ? work / size : 1,
	};
}

void shed_overload(struct mapping *mapping, bool displace)
{
	struct heap givers = { 0 };

	for (int32_t worker = 0; worker < mapping->workers; worker++)
		if (mapping_overloaded(mapping, worker))
			heap_push(&givers, -mapping_time(mapping, worker), worker);
	if (givers.count == 0)
		return;

	struct shedding shedding = shedding_create(mapping);

	while (givers.count > 0)
		relieve(&shedding, (int32_t)heap_pop(&givers).id);
	if (displace)
		displace_all(&shedding);
	heap_free(&givers);
	heap_free(&shedding.growing);
	heap_free(&shedding.seeds);
	frontier_free(&shedding.frontier);
	free(shedding.hops);
	free(shedding.touches);
}
