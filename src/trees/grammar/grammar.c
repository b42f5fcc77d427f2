#include "grammar/grammar.h"
#include <stdlib.h>

uint64_t count_sum(uint64_t a, uint64_t b)
{
	uint64_t sum;

	return __builtin_add_overflow(a, b, &sum) ? COUNT_OVERFLOW : sum;
}

uint64_t count_product(uint64_t a, uint64_t b)
{
	uint64_t product;

	return __builtin_mul_overflow(a, b, &product) ? COUNT_OVERFLOW : product;
}

uint64_t count_multisets(uint64_t shapes, int copies)
{
	unsigned __int128 ways = shapes;

	for (int j = 1; j < copies && shapes > 1 && ways < COUNT_OVERFLOW; j++)
		ways = ways * count_sum(shapes, j) / (j + 1);
	return ways < COUNT_OVERFLOW ? ways : COUNT_OVERFLOW;
}

void grammar_start(struct grammar *grammar, int order)
{
	*grammar = (struct grammar){ .order = order };
	PUSH(&grammar->choices, (struct choice){ .count = 0 });
	PUSH(&grammar->choices, (struct choice){ .count = 1 });
	catalog_start(&grammar->catalog);
}

void grammar_free(struct grammar *grammar)
{
	free(grammar->kinds.items);
	free(grammar->choices.items);
	free(grammar->tops.items);
	catalog_free(&grammar->catalog);
}

int grammar_add_kind(struct grammar *grammar, int size, int forest)
{
	uint32_t entry = size == 1 ? ENTRY_LEAF : ENTRY_NOTHING;

	PUSH(&grammar->kinds, (struct kind){ size, forest, entry, grammar->choices.items[forest].count });
	return grammar->kinds.count - 1;
}

int grammar_add_choice(struct grammar *grammar, int kind, int copies, int rest, int other)
{
	const struct choice *choices = grammar->choices.items;
	uint64_t ways = count_multisets(grammar->kinds.items[kind].count, copies);

	if (!ways || rest == FOREST_NONE)
		return other;
	uint64_t count = count_sum(count_product(ways, choices[rest].count), choices[other].count);

	PUSH(&grammar->choices, (struct choice){ kind, copies, rest, other, ways, count });
	return grammar->choices.count - 1;
}

void grammar_add_top(struct grammar *grammar, int forest, bool pair)
{
	if (forest != FOREST_NONE)
		PUSH(&grammar->tops, (struct top){ forest, pair });
	grammar->count = count_sum(grammar->count, grammar->choices.items[forest].count);
}

/* A choice refers only to earlier ones, so one sweep down finds them all. */
bool *grammar_choices_used(const struct grammar *grammar)
{
	bool *used = NEW(bool, grammar->choices.count);

	for (size_t i = 0; i < grammar->tops.count; i++)
		used[grammar->tops.items[i].forest] = true;
	for (size_t i = grammar->choices.count - 1; i > FOREST_EMPTY; i--) {
		const struct choice *choice = &grammar->choices.items[i];

		if (used[i])
			used[choice->rest] = used[choice->other] = used[grammar->kinds.items[choice->kind].forest] =
				true;
	}
	return used;
}

/* C(shapes + copies - 1, copies); the caller frees it. */
static natural multisets_exactly(const natural *shapes, int copies)
{
	natural ways = { 0 }, factor = { 0 };

	natural_add(&ways, shapes);
	for (int j = 1; j < copies; j++) {
		natural product = { 0 };

		natural_set(&factor, j);
		natural_add(&factor, shapes);
		natural_add_product(&product, &ways, &factor);
		natural_divide(&product, j + 1);
		free(ways.items);
		ways = product;
	}
	free(factor.items);
	return ways;
}

static void count_choice_exactly(const struct grammar *grammar, size_t i, natural *counts)
{
	const struct choice *choice = &grammar->choices.items[i];

	if (choice->count < COUNT_OVERFLOW) {
		natural_set(&counts[i], choice->count);
		return;
	}
	natural ways = multisets_exactly(&counts[grammar->kinds.items[choice->kind].forest], choice->copies);

	natural_add_product(&counts[i], &ways, &counts[choice->rest]);
	natural_add(&counts[i], &counts[choice->other]);
	free(ways.items);
}

void grammar_count_exactly(const struct grammar *grammar, natural *count)
{
	natural_set(count, grammar->count < COUNT_OVERFLOW ? grammar->count : 0);
	if (grammar->count < COUNT_OVERFLOW)
		return;
	natural *counts = NEW(natural, grammar->choices.count);
	bool *used = grammar_choices_used(grammar);

	for (size_t i = 0; i < grammar->choices.count; i++)
		if (used[i])
			count_choice_exactly(grammar, i, counts);
	for (size_t i = 0; i < grammar->tops.count; i++)
		natural_add(count, &counts[grammar->tops.items[i].forest]);
	for (size_t i = 0; i < grammar->choices.count; i++)
		free(counts[i].items);
	free(counts);
	free(used);
}
