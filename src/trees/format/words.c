#include "format/words.h"
#include "shape/kernels.h"
#include <stdlib.h>

struct adder {
	struct consumer consumer;
	uint64_t *sum, *words; /* of each entry, with the edge to its parent */
	const struct slice_kernels *kernels;
};

struct word {
	uint64_t bits;
	int length;
};

static struct word word_join(struct word low, struct word high)
{
	return (struct word){ low.bits | (low.length < 64 ? high.bits << low.length : 0), low.length + high.length };
}

/* The word of the last so many branches before *token, which moves back past them. */
static struct word read_branches(const uint64_t *words, const struct catalog *catalog, const uint32_t **token,
				 int count)
{
	struct word all = { 0 };

	while (count--) {
		uint32_t last = *--*token;

		if (last < TOKEN_JOIN) {
			all = word_join(all, (struct word){ words[last], 2 * catalog->entries.items[last].size });
		} else {
			struct word below = read_branches(words, catalog, token, last - TOKEN_JOIN);

			all = word_join(all, (struct word){ below.bits << 1 | 1, below.length + 2 });
		}
	}
	return all;
}

/* The run's word with zeros for its head. */
static uint64_t rest_bits(const uint64_t *words, const struct catalog *catalog, const struct run *run)
{
	const uint32_t *token = run->rest + run->length;
	struct word gap = { 0, 2 * run_head_size(catalog, run) };

	return word_join(gap, read_branches(words, catalog, &token, run->branches)).bits;
}

static int make_words(struct consumer *consumer, const struct section *section, struct error *e)
{
	struct adder *adder = (struct adder *)consumer;
	const struct catalog *catalog = section->catalog;

	(void)e;
	free(adder->words);
	uint64_t *words = adder->words = alloc_aligned(catalog->entries.count, sizeof *words);
	size_t entry = ENTRY_FIRST_ADDED;

	words[ENTRY_LEAF] = 1;
	for (size_t i = 0; i < catalog->definitions.runs.count; i++) {
		const struct run *run = &catalog->definitions.runs.items[i];
		uint64_t rest = rest_bits(words, catalog, run);

		for (uint32_t head = run->first; head < run->end; head++)
			words[entry++] = (words[head] | rest) << 1 | 1;
	}
	return 0;
}

static int add_run(struct consumer *consumer, struct lane *lane, const struct run *run)
{
	const struct adder *adder = (struct adder *)consumer;
	uint64_t rest = rest_bits(adder->words, lane->flow->section->catalog, run);

	*(uint64_t *)lane->state += adder->kernels->sum_words(adder->words + run->first, run->end - run->first, rest);
	return 0;
}

static int add_piece(struct consumer *consumer, struct lane *lane)
{
	uint64_t *piece_sum = lane->state;

#pragma omp atomic
	*((struct adder *)consumer)->sum += *piece_sum;
	*piece_sum = 0;
	return 0;
}

static void free_words(struct consumer *consumer)
{
	free(((struct adder *)consumer)->words);
}

struct consumer *words_adder(uint64_t *sum)
{
	struct adder *adder = NEW(struct adder, 1);

	adder->sum = sum;
	adder->kernels = ISA_PICK(slice_kernels);
	adder->consumer = (struct consumer){
		.state_size = sizeof(uint64_t),
		.begin = make_words,
		.run = add_run,
		.end_piece = add_piece,
		.free = free_words,
	};
	return &adder->consumer;
}
