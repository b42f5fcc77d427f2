#include "steal/simulate.h"
#include "base/heap.h"
#include "io/output.h"
#include "ledger/account.h"
#include "steal/thief.h"
#include "task/joblog.h"
#include <stdlib.h>
#include <string.h>

/* So many claims on shares that are known to be empty are played as one event. */
enum { MOST_MISSES_AT_ONCE = 256 };

struct logged_time {
	uint64_t seq, line;
	double seconds;
};
typedef ARRAY(struct logged_time) time_list;

struct player {
	struct thief thief;
	uint64_t cursor, claimed; /* the second while a claim is on its way */
	int free_count;
};

struct simulation {
	const struct settings *settings;
	const time_list *times;
	const struct shares *shares;
	int slots;
	struct player *players;
	int *free_lanes;    /* a stack for each rank */
	double *running_s;  /* for each lane */
	bool *is_empty;     /* for each rank's share */
	int unemptied;      /* how many are not */
	struct heap events; /* a lane's task ends; or, from the lane count on, a rank's claim returns */
	struct account account;
};

static int by_seq(const void *a, const void *b)
{
	const struct logged_time *left = a, *right = b;

	if (left->seq != right->seq)
		return left->seq < right->seq ? -1 : 1;
	return left->line < right->line ? -1 : 1;
}

/* In the order of the tasks; of one that ran twice, the later time. */
static int read_times(const char *path, time_list *times, struct error *e)
{
	struct joblog *log = joblog_open(path, e);
	struct joblog_entry entry;
	size_t kept = 0;
	int got;

	if (!log)
		return -1;
	while ((got = joblog_next(log, &entry, e)) > 0)
		PUSH(times, (struct logged_time){ entry.seq, times->count, entry.seconds });
	joblog_close(log);
	if (got || !times->count)
		return got ? -1 : error_set(e, "%s: no tasks to replay", path);
	qsort(times->items, times->count, sizeof *times->items, by_seq);
	for (size_t i = 0; i < times->count; i++)
		if (i + 1 == times->count || times->items[i].seq != times->items[i + 1].seq)
			times->items[kept++] = times->items[i];
	times->count = kept;
	return 0;
}

static void settle_claim(struct simulation *sim, struct player *player)
{
	int victim = player->thief.victim;
	uint64_t cursor = sim->players[victim].cursor;

	sim->players[victim].cursor += player->claimed;
	if (!sim->is_empty[victim] && sim->players[victim].cursor >= shares_size(sim->shares, victim)) {
		sim->is_empty[victim] = true;
		sim->unemptied--;
	}
	thief_receive(&player->thief, player->claimed, cursor);
	player->claimed = 0;
}

static void start_tasks(struct simulation *sim, int rank, double now_s)
{
	struct player *player = &sim->players[rank];
	uint64_t position;
	bool stolen;

	while (player->free_count && thief_take(&player->thief, &position, &stolen)) {
		int lane = sim->free_lanes[rank * sim->slots + --player->free_count];
		double seconds = sim->running_s[lane] = sim->times->items[position].seconds;

		account_add(&sim->account, lane, stolen, now_s, seconds);
		heap_push(&sim->events, now_s + seconds, lane);
	}
}

static void send_claim(struct simulation *sim, int rank, double now_s)
{
	struct player *player = &sim->players[rank];
	struct thief *thief = &player->thief;
	int misses = 0;

	for (; misses < MOST_MISSES_AT_ONCE && thief->victim >= 0 && sim->is_empty[thief->victim]; misses++)
		thief_pass(thief);
	if (thief->victim >= 0)
		heap_push(&sim->events, now_s + (misses + 1) * sim->settings->latency_s,
			  sim->account.lane_count + rank);
}

static void play(struct simulation *sim, int rank, double now_s)
{
	struct player *player = &sim->players[rank];

	start_tasks(sim, rank, now_s);
	while (sim->unemptied && !player->claimed &&
	       (player->claimed = thief_wants(&player->thief, player->free_count))) {
		if (player->thief.victim != rank) {
			send_claim(sim, rank, now_s);
			return;
		}
		settle_claim(sim, player);
		start_tasks(sim, rank, now_s);
	}
}

static void seat_players(struct simulation *sim, const int *ranks, enum steal_policy policy)
{
	for (int rank = 0; rank < sim->shares->rank_count; rank++) {
		struct player *player = &sim->players[rank];

		player->thief = (struct thief){ .shares = sim->shares,
						.self = rank,
						.slots = sim->slots,
						.policy = policy,
						.neighbours = &ranks[rank],
						.neighbour_count = 1 };
		thief_start(&player->thief, sim->settings->seed);
		for (; player->free_count < sim->slots; player->free_count++)
			sim->free_lanes[rank * sim->slots + player->free_count] =
				rank * sim->slots + player->free_count;
		sim->is_empty[rank] = !shares_size(sim->shares, rank);
		sim->unemptied += !sim->is_empty[rank];
	}
}

static void play_out(struct simulation *sim)
{
	int lane_count = sim->account.lane_count;

	for (int rank = 0; rank < sim->shares->rank_count; rank++)
		play(sim, rank, 0);
	while (sim->events.count) {
		struct heap_entry event = heap_pop(&sim->events);
		int id = (int)event.id, rank = id < lane_count ? id / sim->slots : id - lane_count;
		struct player *player = &sim->players[rank];

		if (id < lane_count) {
			thief_note_time(&player->thief, sim->running_s[id]);
			sim->free_lanes[rank * sim->slots + player->free_count++] = id;
		} else {
			settle_claim(sim, player);
		}
		play(sim, rank, event.key);
	}
}

/* Each rank counts as a host of its own. */
static struct account replay(const struct settings *s, const time_list *times, const struct shares *shares,
			     enum steal_policy policy)
{
	int rank_count = shares->rank_count, slots = s->slots ? s->slots : 1, *ranks = NEW(int, rank_count);
	struct simulation sim = { .settings = s, .times = times, .shares = shares, .slots = slots };

	sim.players = NEW(struct player, rank_count);
	sim.is_empty = NEW(bool, rank_count);
	sim.free_lanes = NEW(int, rank_count *slots);
	sim.running_s = NEW(double, rank_count *slots);
	for (int rank = 0; rank < rank_count; rank++)
		ranks[rank] = rank;
	account_start(&sim.account, rank_count * slots, s->timeline);
	seat_players(&sim, ranks, policy);
	play_out(&sim);
	heap_free(&sim.events);
	free(sim.players);
	free(sim.is_empty);
	free(sim.free_lanes);
	free(sim.running_s);
	free(ranks);
	return sim.account;
}

static int report_policy(const struct settings *s, const time_list *times, const struct shares *shares,
			 enum steal_policy policy, FILE *table, struct error *e)
{
	static const char *const names[] = { "random", "ordered", "none" };
	struct account account = replay(s, times, shares, policy);
	char *title = alloc_printf("stealrun, simulated: %d ranks, --steal %s", shares->rank_count, names[policy]);
	bool drawn = s->timeline && (s->policy >= 0 || policy == STEAL_RANDOM);
	int status = drawn ? account_draw(&account, title, s->timeline, e) : 0;

	fprintf(table, "%s\t%d\t%d\t%zu\t%.6g\t%.4f", names[policy], shares->rank_count, account.lane_count,
		times->count, account.end_s, account_share(&account, OWN_WORK) + account_share(&account, STOLEN_WORK));
	for (int use = 0; use < USE_COUNT; use++)
		fprintf(table, "\t%.4f", account_share(&account, use));
	fputc('\n', table);
	account_free(&account);
	free(title);
	return status;
}

int simulate(const struct settings *s, struct error *e)
{
	enum { MOST_LANES = 1 << 24 };
	time_list times = { 0 };
	struct remainder all;
	struct shares shares;
	struct output *table;

	if (s->simulated_ranks * s->slots > MOST_LANES)
		return error_set(e, "at most %d slots can be simulated", MOST_LANES);
	remainder_make(&all, &(struct unpack){ 0 });
	if (read_times(s->joblog, &times, e) ||
	    shares_choose(&shares, s, times.count, &all, (int)s->simulated_ranks, e) ||
	    !(table = output_open(s->output, OUTPUT_TEXT, e)))
		return -1;
	fputs("steal\tranks\tslots\ttasks\tsimulated_s\tefficiency\town\tstolen\tcommunication\tidle\n", table->file);
	for (int policy = 0; policy < STEAL_POLICY_COUNT; policy++)
		if ((s->policy < 0 || s->policy == policy) && report_policy(s, &times, &shares, policy, table->file, e))
			return -1;
	shares_free(&shares);
	remainder_free(&all);
	free(times.items);
	return output_commit(table, e);
}
