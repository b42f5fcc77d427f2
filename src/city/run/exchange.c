#include "run/exchange.h"
#include "base/progress.h"
#include "par/ranks.h"
#include "run/gate.h"
#include <omp.h>
#include <stdlib.h>
#include <time.h>

enum { MOST_RUNS_ALONE = 60 };

/* The notes from one thread to another in odd or even steps, so that a step needs only one barrier. */
struct tray {
	_Alignas(64) note_list notes;
};

/* Thread number "threads" stands for all other ranks. */
static note_list *tray(const struct exchange *x, int32_t time_s, int from, int to)
{
	return &x->trays[((time_s & 1) * (x->threads + 1) + from) * (x->threads + 1) + to].notes;
}

static size_t tray_count(const struct exchange *x)
{
	return 2 * (size_t)(x->threads + 1) * (x->threads + 1);
}

static void add_contact(struct exchange *x, struct map *known, uint32_t one, uint32_t other)
{
	struct block_pair pair = { one, other };

	if (one != other && map_add(known, &pair, sizeof pair) == x->contacts.count)
		PUSH(&x->contacts, pair);
}

/* Along links; and from where an agent leaves a car to where, after teleported legs, it next takes one. */
static void find_contacts(struct exchange *x)
{
	const struct population *people = x->city->people;
	const struct tiling *tiling = &x->city->tiling;
	struct map known = { 0 };
	uint32_t parked = NO_LINK;

	for (size_t link = 0; link < people->net->links.count; link++)
		add_contact(x, &known, tiling->block_of_node[people->net->links.items[link].from],
			    tiling->block_of_link[link]);
	for (size_t i = 0; i < people->stages.count; i++) {
		const struct stage *stage = &people->stages.items[i];

		if (stage->route != NO_ROUTE && parked != NO_LINK)
			add_contact(x, &known, tiling->block_of_link[parked], tiling->block_of_link[stage->link]);
		parked = stage->mode == MODE_NONE ? NO_LINK : stage->route == NO_ROUTE ? parked : stage[1].link;
	}
	map_free(&known);
}

static void join_ranks_of(struct exchange *x, int32_t one_worker, int32_t other_worker)
{
	if (one_worker / x->threads == rank_self())
		parcels_add_peer(&x->parcels, other_worker / x->threads);
	else if (other_worker / x->threads == rank_self())
		parcels_add_peer(&x->parcels, one_worker / x->threads);
}

static void find_peers(struct exchange *x)
{
	x->parcels.peers.count = 0;
	for (size_t i = 0; i < x->contacts.count; i++)
		join_ranks_of(x, x->worker_of_block[x->contacts.items[i].one],
			      x->worker_of_block[x->contacts.items[i].other]);
}

static bool *blocks_held(const struct exchange *x, int thread)
{
	bool *held = NEW(bool, x->city->tiling.count);

	for (uint32_t block = 0; block < x->city->tiling.count; block++)
		held[block] = x->worker_of_block[block] == rank_self() * x->threads + thread;
	return held;
}

void exchange_start(struct exchange *x, const struct city *city, int threads, const int32_t *worker_of_block)
{
	*x = (struct exchange){ city, threads, NEW(struct traffic *, threads),
				alloc_copy(worker_of_block, city->tiling.count, sizeof *worker_of_block),
				.parcels = parcels_create() };
	x->trays = alloc_aligned(tray_count(x), sizeof *x->trays);
	if (rank_count() > 1)
		find_contacts(x);
	find_peers(x);
#pragma omp parallel for num_threads(threads)
	for (int thread = 0; thread < threads; thread++) {
		bool *held = blocks_held(x, thread);

		x->traffic[thread] = traffic_create(city, held);
		free(held);
	}
}

void exchange_end(struct exchange *x)
{
	for (int thread = 0; thread < x->threads; thread++)
		traffic_free(x->traffic[thread]);
	for (size_t i = 0; i < tray_count(x); i++)
		free(x->trays[i].notes.items);
	parcels_free(&x->parcels);
	free(x->traffic);
	free(x->worker_of_block);
	free(x->contacts.items);
	free(x->trays);
}

static void sort_into_trays(struct exchange *x, int32_t time_s, int from, const struct note *notes, size_t count)
{
	int first_worker = rank_self() * x->threads;

	for (size_t i = 0; i < count; i++) {
		int to = x->worker_of_block[notes[i].block] - first_worker;

		PUSH(tray(x, time_s, from, to >= 0 && to < x->threads ? to : x->threads), notes[i]);
	}
}

static void empty_trays(struct exchange *x, int32_t time_s, int from)
{
	/* An empty tray is left alone, so that it stays in its reader's cache. */
	for (int to = 0; to <= x->threads; to++)
		if (tray(x, time_s, from, to)->count)
			tray(x, time_s, from, to)->count = 0;
}

static void step_and_post(struct exchange *x, int thread, int32_t time_s, int32_t steady_until_s)
{
	note_list *notes = &traffic_results(x->traffic[thread])->notes;

	traffic_step(x->traffic[thread], time_s, steady_until_s);
	empty_trays(x, time_s, thread);
	sort_into_trays(x, time_s, thread, notes->items, notes->count);
	notes->count = 0;
}

static void swap_with_peers(struct exchange *x, int32_t time_s)
{
	for (int from = 0; from < x->threads; from++) {
		const note_list *notes = tray(x, time_s, from, x->threads);

		for (size_t i = 0; i < notes->count; i++)
			buffer_append(&x->parcels.to[x->worker_of_block[notes->items[i].block] / x->threads],
				      &notes->items[i], sizeof(struct note));
	}
	parcels_swap(&x->parcels);
	empty_trays(x, time_s, x->threads);
	for (size_t i = 0; i < x->parcels.peers.count; i++) {
		const struct buffer *parcel = &x->parcels.from[x->parcels.peers.items[i]];

		sort_into_trays(x, time_s, x->threads, (const struct note *)parcel->data,
				parcel->size / sizeof(struct note));
	}
}

static void collect(struct exchange *x, int thread, int32_t time_s)
{
	for (int from = 0; from <= x->threads; from++)
		traffic_take_notes(x->traffic[thread], tray(x, time_s, from, thread)->items,
				   tray(x, time_s, from, thread)->count, time_s + 1);
}

static void run_steps(struct exchange *x, int threads, int32_t from_s, int32_t until_s, int32_t steady_until_s)
{
	struct gate gate = { 0 };

#pragma omp parallel num_threads(threads)
	{
		/* OpenMP may grant fewer threads than were asked for. */
		int self = omp_get_thread_num(), team = omp_get_num_threads();

		for (int32_t time_s = from_s; time_s < until_s; time_s++) {
			for (int thread = self; thread < x->threads; thread += team)
				step_and_post(x, thread, time_s, steady_until_s);
			gate_pass(&gate, team);
			if (x->parcels.peers.count) {
				if (self == 0)
					swap_with_peers(x, time_s);
				gate_pass(&gate, team);
			}
			for (int thread = self; thread < x->threads; thread += team)
				collect(x, thread, time_s);
		}
	}
}

/*
 * On a busy machine, threads that wait for each other at every step are many times slower than one.  That shows as
 * their using hardly more than one core; then one thread does all the work, for longer each time.
 */
void exchange_run(struct exchange *x, int32_t from_s, int32_t until_s, int32_t steady_until_s)
{
	const double least_cores = 1.15;
	double began_s = clock_s();
	clock_t cpu_before = clock();

	run_steps(x, x->runs_alone ? 1 : x->threads, from_s, until_s, steady_until_s);
	if (x->runs_alone || x->parcels.peers.count)
		x->runs_alone -= x->runs_alone > 0;
	else if ((double)(clock() - cpu_before) / CLOCKS_PER_SEC > least_cores * (clock_s() - began_s))
		x->next_runs_alone = 0;
	else if ((x->runs_alone = x->next_runs_alone) < MOST_RUNS_ALONE)
		x->next_runs_alone = 2 * x->next_runs_alone + 1;
}

static void settle_in(struct exchange *x, int thread, int32_t next_s)
{
	const struct buffer *from_own_rank = &x->parcels.to[rank_self()];
	bool *held = blocks_held(x, thread);

	traffic_hold(x->traffic[thread], held, next_s);
	free(held);
	traffic_unpack(x->traffic[thread], from_own_rank->data, from_own_rank->size, next_s);
	for (size_t i = 0; i < x->parcels.peers.count; i++) {
		const struct buffer *parcel = &x->parcels.from[x->parcels.peers.items[i]];

		traffic_unpack(x->traffic[thread], parcel->data, parcel->size, next_s);
	}
}

void exchange_move_blocks(struct exchange *x, const int32_t *worker_of_block, int32_t next_s)
{
	uint32_t blocks = x->city->tiling.count;
	struct buffer **parcel_of_block = NEW(struct buffer *, blocks);

	x->parcels.peers.count = 0;
	for (uint32_t block = 0; block < blocks; block++)
		if (worker_of_block[block] != x->worker_of_block[block]) {
			parcel_of_block[block] = &x->parcels.to[worker_of_block[block] / x->threads];
			join_ranks_of(x, x->worker_of_block[block], worker_of_block[block]);
			x->worker_of_block[block] = worker_of_block[block];
		}
	for (int thread = 0; thread < x->threads; thread++)
		traffic_pack(x->traffic[thread], parcel_of_block, next_s);
	if (x->parcels.peers.count)
		parcels_swap(&x->parcels);
#pragma omp parallel for num_threads(x->threads)
	for (int thread = 0; thread < x->threads; thread++)
		settle_in(x, thread, next_s);
	x->parcels.to[rank_self()].size = 0;
	find_peers(x);
	/* A rank that is left with no peers will not empty these again. */
	empty_trays(x, 0, x->threads);
	empty_trays(x, 1, x->threads);
	free(parcel_of_block);
}
