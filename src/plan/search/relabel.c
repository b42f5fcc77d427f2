#include <stdlib.h>

#include "base/alloc.h"
#include "base/heap.h"
#include "base/map.h"
#include "search/problem.h"

#define MAX_EFFORT 2e8 /* edges between parts looked at */

/* Workers of one speed and capacity are of one kind. */
static size_t *worker_kinds(const struct workers *workers)
{
	size_t *kind = NEW(size_t, workers->count);
	struct map kinds = { 0 };

	for (size_t rank = 0; rank < workers->count; rank++) {
		double key[] = { worker_speed(workers, rank), (double)worker_capacity(workers, rank) };

		kind[rank] = map_add(&kinds, key, sizeof key);
	}
	map_free(&kinds);
	return kind;
}

/* Sums of amounts, by pair of workers. */
struct pair_sum {
	int32_t a, b;
	double amount;
};

struct pair_sums {
	struct map numbers;
	ARRAY(struct pair_sum) sums;
};

static void add_to_pair(struct pair_sums *pairs, int32_t a, int32_t b, double amount)
{
	size_t number = map_add(&pairs->numbers, (int32_t[]){ a, b }, 2 * sizeof a);

	if (number == pairs->sums.count)
		PUSH(&pairs->sums, (struct pair_sum){ a, b, 0 });
	pairs->sums.items[number].amount += amount;
}

static void relabel(const struct blocks *blocks, const int32_t *label, int32_t *map)
{
	for (int32_t block = 0; block < blocks->count; block++)
		map[block] = label[map[block]];
}

/* Exchanges labels so that `part` has `wanted`.  holder is the inverse of label. */
static void give_label(int32_t *label, int32_t *holder, int32_t part, int32_t wanted)
{
	int32_t other = holder[wanted];

	label[other] = label[part];
	holder[label[other]] = other;
	label[part] = wanted;
	holder[wanted] = part;
}

static int32_t *identity(size_t count)
{
	int32_t *label = NEW(int32_t, count);

	for (size_t i = 0; i < count; i++)
		label[i] = (int32_t)i;
	return label;
}

/* The pairs of a new part and a like old worker, the greatest overlap first; an id holds both. */
static struct heap find_overlaps(const struct problem *problem, const int32_t *map)
{
	size_t *kind = worker_kinds(&problem->cluster->workers);
	struct pair_sums pairs = { 0 };
	struct heap overlaps = { 0 };

	for (int32_t block = 0; block < problem->blocks->count; block++)
		if (kind[map[block]] == kind[problem->old[block]])
			add_to_pair(&pairs, map[block], problem->old[block], problem->blocks->size[block]);
	for (size_t i = 0; i < pairs.sums.count; i++) {
		const struct pair_sum *sum = &pairs.sums.items[i];

		heap_push(&overlaps, -sum->amount, (uint64_t)sum->a << 32 | (uint32_t)sum->b);
	}
	map_free(&pairs.numbers);
	free(pairs.sums.items);
	free(kind);
	return overlaps;
}

void relabel_for_overlap(const struct problem *problem, int32_t *map)
{
	size_t count = problem->cluster->workers.count;
	int32_t *label = identity(count), *holder = identity(count);
	bool *placed = NEW(bool, count);
	struct heap overlaps = find_overlaps(problem, map);

	while (overlaps.count > 0) {
		uint64_t id = heap_pop(&overlaps).id;
		int32_t part = (int32_t)(id >> 32), old = (int32_t)(uint32_t)id;

		if (!placed[part] && !placed[holder[old]]) {
			give_label(label, holder, part, old);
			placed[part] = true;
		}
	}
	relabel(problem->blocks, label, map);
	heap_free(&overlaps);
	free(label);
	free(holder);
	free(placed);
}

/* The graph whose blocks are the parts. */
static struct blocks graph_of_parts(const struct blocks *blocks, const int32_t *map, int32_t count)
{
	struct pair_sums pairs = { 0 };

	for (int32_t block = 0; block < blocks->count; block++)
		for (int32_t edge = blocks->first_edge[block]; edge < blocks->first_edge[block + 1]; edge++)
			if (map[block] != map[blocks->neighbour[edge]])
				add_to_pair(&pairs, map[block], map[blocks->neighbour[edge]], blocks->traffic[edge]);

	struct blocks parts = blocks_create(count, (int32_t)pairs.sums.count);

	for (size_t i = 0; i < pairs.sums.count; i++)
		parts.first_edge[pairs.sums.items[i].a]++;
	for (int32_t part = 0; part < count; part++)
		parts.first_edge[part + 1] += parts.first_edge[part];
	for (size_t i = 0; i < pairs.sums.count; i++) {
		int32_t edge = --parts.first_edge[pairs.sums.items[i].a];

		parts.neighbour[edge] = pairs.sums.items[i].b;
		parts.traffic[edge] = pairs.sums.items[i].amount;
	}
	map_free(&pairs.numbers);
	free(pairs.sums.items);
	return parts;
}

static double traffic_time(const struct cluster *cluster, const struct blocks *parts, const int32_t *label,
			   int32_t part)
{
	double time = 0;

	for (int32_t edge = parts->first_edge[part]; edge < parts->first_edge[part + 1]; edge++)
		time += parts->traffic[edge] * cluster_delay(cluster, label[part], label[parts->neighbour[edge]]);
	return time;
}

static bool swap_if_faster(const struct cluster *cluster, const struct blocks *parts, int32_t *label, int32_t a,
			   int32_t b)
{
	double before = traffic_time(cluster, parts, label, a) + traffic_time(cluster, parts, label, b);
	int32_t label_a = label[a], label_b = label[b];

	label[a] = label_b;
	label[b] = label_a;
	if (traffic_time(cluster, parts, label, a) + traffic_time(cluster, parts, label, b) < before * (1 - 1e-9))
		return true;
	label[a] = label_a;
	label[b] = label_b;
	return false;
}

void relabel_for_channels(const struct problem *problem, int32_t *map)
{
	int32_t count = (int32_t)problem->cluster->workers.count, *label = identity(count);
	size_t *kind = worker_kinds(&problem->cluster->workers);
	struct blocks parts = graph_of_parts(problem->blocks, map, count);
	double effort = 0;

	for (int32_t a = 0, unchanged = 0; unchanged < count && effort < MAX_EFFORT; a = (a + 1) % count, unchanged++) {
		for (int32_t b = a + 1; b < count; b++)
			if (kind[a] == kind[b] && swap_if_faster(problem->cluster, &parts, label, a, b))
				unchanged = -1;
		effort += 2.0 * parts.first_edge[count];
	}
	relabel(problem->blocks, label, map);
	blocks_free(&parts);
	free(label);
	free(kind);
}
