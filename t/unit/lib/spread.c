/* spread save|load|exchange: arrays spread over any number of ranks, each holding every n-th block of seven items. */
#include <stdlib.h>
#include <string.h>

#include "base/cli.h"
#include "par/checkpoint.h"
#include "par/frames.h"
#include "par/halo.h"
#include "par/ranks.h"
#include "par/sum.h"
#include "tap.h"

enum { TOTAL = 1001, BLOCK = 7, KEY = 42 };

static piece_list mine;
static float values[TOTAL];
static const struct spread SPREAD = { TOTAL, sizeof *values, &mine };
static struct error e;

static void deal(void)
{
	size_t count = 0;

	for (int first = rank_self() * BLOCK; first < TOTAL; first += rank_count() * BLOCK) {
		pieces_add(&mine, first, count, BLOCK);
		for (int i = 0; i < BLOCK; i++)
			values[count++] = (float)(first + i);
	}
}

static void save(const char *frames_path)
{
	struct grid grid = grid_make(7, 11, 13, 0.5);
	struct field field = field_make(&grid, "count", "", values);
	struct checkpoint *c = checkpoint_create("saved", "spread", KEY, &e);
	struct frames *frames = frames_open(frames_path, FRAMES_GROWING, NULL, &e);

	if (!c || !frames)
		cli_die(&e);
	checkpoint_put_whole(c, "note", "whole", 6);
	checkpoint_put(c, "values", values, &SPREAD);
	if (checkpoint_commit(c, &e) < 0 || frames_write(frames, &field, 1, &mine, &e) < 0 ||
	    frames_close(frames, &e) < 0)
		cli_die(&e);
}

static void load(void)
{
	struct checkpoint *c;
	float got[TOTAL] = { 0 };
	char note[6];

	CHECK(checkpoint_open(&c, "absent", "spread", KEY, &e) == 0);
	CHECK(checkpoint_open(&c, "saved", "spread", KEY + 1, &e) < 0);
	CHECK(checkpoint_open(&c, "saved", "another", KEY, &e) < 0);
	if (checkpoint_open(&c, "saved", "spread", KEY, &e) <= 0)
		cli_die(&e);
	checkpoint_get_whole(c, "note", note, sizeof note);
	checkpoint_get(c, "values", got, &SPREAD);
	CHECK(checkpoint_close(c, &e) == 0 && strcmp(note, "whole") == 0);
	int wrong = 0;
	for (int i = 0; i < TOTAL; i++)
		wrong += got[i] != values[i];
	CHECK(wrong == 0);
}

static void exchange(void)
{
	struct halo halo = { 0 };
	struct sum sums[2] = { 0 };
	int ranks[8] = { 0 };

	ranks[rank_self()] = rank_self();
	for (int rank = 0; rank < rank_count(); rank++)
		if (rank != rank_self()) {
			halo_add_peer(&halo, rank);
			halo_add_send(&halo, rank_self(), 1);
			halo_add_receive(&halo, rank, 1);
		}
	halo_start(&halo, ranks, sizeof *ranks);
	halo_finish(&halo, ranks, sizeof *ranks);
	for (int rank = 0; rank < rank_count(); rank++)
		CHECK(ranks[rank] == rank);

	const double terms[] = { 1e300, -3, 0x1p-1074, -1e300, 0.25, -0x1p-1074 };
	for (size_t i = rank_self(); i < COUNT_OF(terms); i += rank_count())
		sum_add(&sums[0], terms[i]);
	sum_add(&sums[1], rank_self() == 0 ? INFINITY : 1);
	sum_over_ranks(sums, 2);
	CHECK(sum_value(&sums[0]) == -2.75);
	CHECK(isnan(sum_value(&sums[1])));
}

int main(int argc, char **argv)
{
	ranks_start(&argc, &argv);
	deal();
	if (strcmp(argv[1], "save") == 0) {
		save(argv[2]);
		return cli_finish();
	}
	if (strcmp(argv[1], "load") == 0)
		load();
	else
		exchange();
	return cli_finish_with(tap_finish());
}
