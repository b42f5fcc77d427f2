/*
 * Fiduccia and Mattheyses' search (1982), a pair of workers at a time.  It walks through overloaded states and keeps
 * the best one it saw, so two full workers can still trade blocks.
 */
#include "sched/borders.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "sched/frontier.h"

#define MAX_ROUNDS 4
#define MAX_PASSES 2 /* where nearly every block is on a border, one round is effort enough */
#define FREE_EFFORT 100000
#define MIN_PATIENCE 4 /* moves without a gain, before a pair is left */
#define MAX_PATIENCE 100

struct contact {
	int32_t pair[2], block;
};

struct search {
	struct mapping *mapping;
	struct frontier frontier;
	struct heap leaving[2];
	int32_t pair[2];
	ARRAY(struct contact) contacts;
	int *changed_in_round; /* by worker */
};

struct score {
	double oversize, overtime, spent;
};

static struct score score_pair(const struct search *search)
{
	struct score score = { .spent = mapping_spent(search->mapping) };

	for (int side = 0; side < 2; side++) {
		double oversize = mapping_oversize(search->mapping, search->pair[side]);
		double overtime = mapping_overtime(search->mapping, search->pair[side]);

		if (oversize > 0)
			score.oversize += oversize;
		if (overtime > score.overtime)
			score.overtime = overtime;
	}
	return score;
}

static bool is_better(const struct search *search, const struct score *a, const struct score *b)
{
	if (a->oversize != b->oversize)
		return a->oversize < b->oversize;
	if (fabs(a->overtime - b->overtime) > MAPPING_ROUNDING * search->mapping->goal->time_limit)
		return a->overtime < b->overtime;
	return a->spent < b->spent - MAPPING_ROUNDING * fabs(b->spent);
}

static void offer(struct search *search, int32_t block)
{
	const struct mapping *mapping = search->mapping;
	int side = mapping->map[block] == search->pair[1];

	if (mapping->map[block] != search->pair[side] || !mapping_movable(mapping, block))
		return;
	if (!frontier_knows(&search->frontier, block) ||
	    !(frontier_took(&search->frontier, block) || mapping_is_hub(mapping, block)))
		frontier_offer(&search->frontier, &search->leaving[side], block,
			       mapping_price(mapping, block, search->pair[!side]));
}

/* The side that gives the next block, or -1. */
static int giving_side(struct search *search)
{
	const struct mapping *mapping = search->mapping;
	const int32_t *pair = search->pair;
	bool waits[2];
	int side;

	for (side = 0; side < 2; side++)
		waits[side] = frontier_waits(&search->frontier, &search->leaving[side]);
	if (mapping_oversize(mapping, pair[0]) > 0 || mapping_oversize(mapping, pair[1]) > 0)
		side = mapping_oversize(mapping, pair[1]) > mapping_oversize(mapping, pair[0]);
	else if (mapping_overtime(mapping, pair[0]) > 0 || mapping_overtime(mapping, pair[1]) > 0)
		side = mapping_time(mapping, pair[1]) > mapping_time(mapping, pair[0]);
	else
		side = !waits[0] || (waits[1] && search->leaving[1].items[0].key < search->leaving[0].items[0].key);
	return waits[side] ? side : -1;
}

static bool refine_pair(struct search *search, const struct contact *contact, size_t contacts)
{
	struct mapping *mapping = search->mapping;
	const struct blocks *blocks = mapping->blocks;
	size_t patience = MIN_PATIENCE + (contacts / 3 < MAX_PATIENCE ? contacts / 3 : MAX_PATIENCE);
	size_t best_moves = mapping->journal.count = 0;

	frontier_restart(&search->frontier);
	for (int side = 0; side < 2; side++) {
		search->pair[side] = contact->pair[side];
		search->leaving[side].count = 0;
	}
	for (size_t i = 0; i < contacts; i++)
		if (!frontier_knows(&search->frontier, contact[i].block))
			offer(search, contact[i].block);

	struct score best = score_pair(search);

	for (int side; mapping->journal.count < best_moves + patience && (side = giving_side(search)) >= 0;) {
		int32_t block = frontier_take(&search->frontier, &search->leaving[side]);

		mapping_move(mapping, block, search->pair[!side]);
		for (int32_t edge = blocks->first_edge[block]; edge < blocks->first_edge[block + 1]; edge++)
			offer(search, blocks->neighbour[edge]);

		struct score score = score_pair(search);

		if (is_better(search, &score, &best)) {
			best = score;
			best_moves = mapping->journal.count;
		}
	}
	mapping_undo(mapping, best_moves);
	return best_moves > 0;
}

/* A stable counting sort by one worker of the pair. */
static void sort_contacts(struct search *search, int side)
{
	size_t *start = alloc((size_t)search->mapping->workers + 1, sizeof *start);
	struct contact *sorted = alloc(search->contacts.capacity, sizeof *sorted);

	for (size_t i = 0; i < search->contacts.count; i++)
		start[search->contacts.items[i].pair[side] + 1]++;
	for (int32_t worker = 0; worker < search->mapping->workers; worker++)
		start[worker + 1] += start[worker];
	for (size_t i = 0; i < search->contacts.count; i++)
		sorted[start[search->contacts.items[i].pair[side]]++] = search->contacts.items[i];
	free(search->contacts.items);
	free(start);
	search->contacts.items = sorted;
}

/* Lists, by pair, the blocks on borders of workers that changed in the round before. */
static void find_contacts(struct search *search, int round)
{
	const struct blocks *blocks = search->mapping->blocks;
	const int32_t *map = search->mapping->map;

	search->contacts.count = 0;
	for (int32_t block = 0; block < blocks->count; block++) {
		if (!mapping_movable(search->mapping, block))
			continue;
		for (int32_t edge = blocks->first_edge[block]; edge < blocks->first_edge[block + 1]; edge++) {
			int32_t a = map[block], b = map[blocks->neighbour[edge]];

			if (a == b ||
			    (search->changed_in_round[a] < round - 1 && search->changed_in_round[b] < round - 1))
				continue;
			PUSH(&search->contacts, (struct contact){ { a < b ? a : b, a < b ? b : a }, block });
		}
	}
	sort_contacts(search, 1);
	sort_contacts(search, 0);
}

static bool refine_all_pairs(struct search *search, int round)
{
	bool improved = false;

	find_contacts(search, round);
	for (size_t begin = 0, end = 0; begin < search->contacts.count; begin = end) {
		const int32_t *pair = search->contacts.items[begin].pair;

		while (end < search->contacts.count && search->contacts.items[end].pair[0] == pair[0] &&
		       search->contacts.items[end].pair[1] == pair[1])
			end++;
		if (refine_pair(search, &search->contacts.items[begin], end - begin)) {
			search->changed_in_round[pair[0]] = search->changed_in_round[pair[1]] = round;
			improved = true;
		}
	}
	return improved;
}

void borders_refine(struct mapping *mapping)
{
	struct search search = {
		.mapping = mapping,
		.frontier = frontier_create(mapping->blocks->count),
		.changed_in_round = NEW(int, mapping->workers),
	};
	int64_t last_effort = mapping->effort + MAX_PASSES * mapping_pass_effort(mapping) + FREE_EFFORT;

	for (int round = 1; round <= MAX_ROUNDS && mapping->effort < last_effort; round++)
		if (!refine_all_pairs(&search, round))
			break;
	frontier_free(&search.frontier);
	heap_free(&search.leaving[0]);
	heap_free(&search.leaving[1]);
	free(search.contacts.items);
	free(search.changed_in_round);
}
