/*
 * Forests are ranked first by their pattern, the choices that they take, and then by the shapes in the pattern's
 * slots, which turn like an odometer.  The kind that gives the longest runs turns fastest, and is the head of a run. If
 * it is not in the catalog, the root moves into it, and all that was above becomes one more branch.
 */
#include "grammar/walk.h"
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

struct slot {
	const struct kind *kind;
	uint64_t shape;
	bool repeats; /* the kind of the slot before; its shape is then no less than that one's */
	int tokens_before;
};

/* Nested patterns lie one after another in the walker's arrays: their slots are distinct vertices, so they fit. */
struct pattern {
	const struct choice **taken;
	struct slot *slots;
	int choices, slot_count;
	uint64_t forests;
};

struct walker {
	const struct grammar *grammar;
	run_visitor *visit;
	void *context;
	uint32_t *tokens;
	int length;
};

static struct pattern pattern_after(const struct pattern *outer)
{
	return (struct pattern){ .taken = outer->taken + outer->slot_count, .slots = outer->slots + outer->slot_count };
}

/* Complete the pattern as that of the forest with this rank; returns the forest's rank within the pattern. */
static uint64_t pattern_seek(const struct grammar *grammar, struct pattern *pattern, int forest, uint64_t rank)
{
	const struct choice *choices = grammar->choices.items;

	for (uint64_t ways = 1; forest != FOREST_EMPTY;) {
		const struct choice *choice = &choices[forest];
		uint64_t ways_if_taken = count_product(ways, choice->ways);
		uint64_t block = count_product(ways_if_taken, choices[choice->rest].count);

		if (rank < block) {
			pattern->taken[pattern->choices++] = choice;
			ways = ways_if_taken;
			forest = choice->rest;
		} else {
			rank -= block;
			forest = choice->other;
		}
	}
	return rank;
}

static void pattern_next(const struct grammar *grammar, struct pattern *pattern)
{
	int other = FOREST_NONE;

	while (other == FOREST_NONE)
		other = pattern->taken[--pattern->choices]->other;
	pattern_seek(grammar, pattern, other, 0);
}

/* The rising list of shapes that has this rank in dictionary order. */
static void fill_group(struct slot *slots, const struct kind *kind, int copies, uint64_t rank)
{
	uint64_t shape = 0;

	for (int i = 0; i < copies; i++) {
		if (rank) {
			uint64_t lists = count_multisets(kind->count - shape, copies - i), high = kind->count - 1;

			while (shape < high) {
				uint64_t middle = high - (high - shape) / 2;

				if (lists - count_multisets(kind->count - middle, copies - i) <= rank)
					shape = middle;
				else
					high = middle - 1;
			}
			rank -= lists - count_multisets(kind->count - shape, copies - i);
		}
		slots[i] = (struct slot){ kind, shape, .repeats = i > 0 };
	}
}

/* Roughly, with this kind as the head: one that is not in the catalog falls apart into many runs. */
static uint64_t run_length(const struct kind *kind)
{
	return kind->first_entry ? kind->count : MIN(kind->count, 256);
}

/* Set the slots to the pattern's forest of this rank. */
static void pattern_fill(const struct grammar *grammar, struct pattern *pattern, uint64_t rank)
{
	const struct kind *kinds = grammar->kinds.items;
	int fastest = 0, end = 0;

	pattern->forests = 1;
	for (int i = 0; i < pattern->choices; i++) {
		end += pattern->taken[i]->copies;
		pattern->forests = count_product(pattern->forests, pattern->taken[i]->ways);
		if (run_length(&kinds[pattern->taken[i]->kind]) > run_length(&kinds[pattern->taken[fastest]->kind]))
			fastest = i;
	}
	pattern->slot_count = end;
	for (int i = 0; i < pattern->choices; i++) {
		const struct choice *choice = pattern->taken[i == 0 ? fastest : i - (i <= fastest)];

		end -= choice->copies;
		fill_group(pattern->slots + end, &kinds[choice->kind], choice->copies, rank ? rank % choice->ways : 0);
		rank = rank ? rank / choice->ways : 0;
	}
}

/* Carry from the head's slot; returns the first slot that changed. */
static int pattern_turn(struct pattern *pattern)
{
	struct slot *slots = pattern->slots;
	int turned = pattern->slot_count - 2;

	while (slots[turned].shape + 1 == slots[turned].kind->count)
		turned--;
	slots[turned].shape++;
	for (int i = turned + 1; i < pattern->slot_count; i++)
		slots[i].shape = slots[i].repeats ? slots[i - 1].shape : 0;
	return turned;
}

static int spell_children(struct walker *, const struct pattern *outer, const struct slot *);

static void spell_branch(struct walker *w, const struct pattern *outer, const struct slot *slot)
{
	uint32_t entry = slot->kind->first_entry;
	uint32_t token = entry ? entry + slot->shape : TOKEN_JOIN + spell_children(w, outer, slot);

	w->tokens[w->length++] = token;
}

/* Returns how many they are. */
static int spell_children(struct walker *w, const struct pattern *outer, const struct slot *slot)
{
	struct pattern pattern = pattern_after(outer);

	pattern_fill(w->grammar, &pattern, pattern_seek(w->grammar, &pattern, slot->kind->forest, slot->shape));
	for (int i = 0; i < pattern.slot_count; i++)
		spell_branch(w, &pattern, &pattern.slots[i]);
	return pattern.slot_count;
}

/* What stands above a forest. */
enum above { ABOVE_NOTHING, ABOVE_ONE_BRANCH /* which is spelt already */, ABOVE_EDGE };

static int walk_forests(struct walker *, struct pattern, int forest, enum above, uint64_t first, uint64_t count);

static int walk_head(struct walker *w, const struct pattern *pattern, int branches, uint64_t count)
{
	const struct slot *head = &pattern->slots[pattern->slot_count - 1];

	if (head->kind->first_entry) {
		uint32_t first = head->kind->first_entry + head->shape;

		return w->visit(w->context, &(struct run){ w->tokens, w->length, branches, first, first + count });
	}
	w->tokens[w->length++] = TOKEN_JOIN + branches;
	return walk_forests(w, pattern_after(pattern), head->kind->forest, ABOVE_ONE_BRANCH, head->shape, count);
}

static int walk_pattern(struct walker *w, struct pattern *pattern, enum above above, uint64_t count)
{
	const struct slot *head = &pattern->slots[pattern->slot_count - 1];

	for (struct slot *slot = pattern->slots;;) {
		int branches = pattern->slot_count - 1 + (above == ABOVE_ONE_BRANCH);

		for (; slot < head; slot++) {
			slot->tokens_before = w->length;
			if (above == ABOVE_EDGE)
				branches = spell_children(w, pattern, slot);
			else
				spell_branch(w, pattern, slot);
		}
		uint64_t heads = MIN(count, head->kind->count - head->shape);
		int status = walk_head(w, pattern, branches, heads);

		count -= heads;
		if (status || !count)
			return status;
		slot = &pattern->slots[pattern_turn(pattern)];
		w->length = slot->tokens_before;
	}
}

static int walk_forests(struct walker *w, struct pattern pattern, int forest, enum above above, uint64_t first,
			uint64_t count)
{
	int length = w->length;

	if (forest == FOREST_EMPTY)
		return w->visit(w->context, &(struct run){ w->tokens, .first = ENTRY_NOTHING, .end = ENTRY_LEAF });
	for (uint64_t rank = pattern_seek(w->grammar, &pattern, forest, first);; rank = 0) {
		pattern_fill(w->grammar, &pattern, rank);
		uint64_t here = MIN(count, pattern.forests - rank);
		int status = walk_pattern(w, &pattern, above, here);

		w->length = length;
		count -= here;
		if (status || !count)
			return status;
		pattern_next(w->grammar, &pattern);
	}
}

static int walk_top(struct walker *w, struct top top, uint64_t first, uint64_t count)
{
	size_t room = w->grammar->order + 1;
	struct pattern pattern = { .taken = NEW(const struct choice *, room), .slots = NEW(struct slot, room) };

	w->tokens = NEW(uint32_t, room);
	int status = walk_forests(w, pattern, top.forest, top.pair ? ABOVE_EDGE : ABOVE_NOTHING, first, count);

	free(w->tokens);
	free(pattern.taken);
	free(pattern.slots);
	return status;
}

int walk_trees(const struct grammar *grammar, uint64_t first, uint64_t count, run_visitor *visit, void *context)
{
	struct walker walker = { .grammar = grammar, .visit = visit, .context = context };
	int status = 0;

	for (const struct top *top = grammar->tops.items; count && !status; top++) {
		uint64_t trees = grammar->choices.items[top->forest].count, skipped = MIN(first, trees);
		uint64_t here = MIN(count, trees - skipped);

		if (here)
			status = walk_top(&walker, *top, skipped, here);
		first -= skipped;
		count -= here;
	}
	return status;
}

static int add_to_catalog(void *catalog, const struct run *run)
{
	catalog_add(catalog, run);
	return 0;
}

/* A kind's children are smaller and no more numerous than itself, so they are in the catalog before it. */
void walk_stock_catalog(struct grammar *grammar)
{
	struct catalog *catalog = &grammar->catalog;
	struct walker walker = { .grammar = grammar, .visit = add_to_catalog, .context = catalog };
	double most_shapes = 4 * sqrt(grammar->count);
	uint64_t most_entries = MIN(CATALOG_ENTRIES_MAX, 256 + grammar->count / 64);
	bool *used = grammar_choices_used(grammar);

	for (int size = 2; size <= ENTRY_SIZE_MAX; size++)
		for (size_t i = 0; i < grammar->kinds.count; i++) {
			struct kind *kind = &grammar->kinds.items[i];
			size_t first_entry = catalog->entries.count;

			if (kind->size != size || !kind->count || !used[kind->forest] || kind->count > most_shapes)
				continue;
			if (first_entry + kind->count > most_entries) {
				most_shapes = kind->count - 1;
				continue;
			}
			walk_top(&walker, (struct top){ kind->forest, false }, 0, kind->count);
			kind->first_entry = first_entry;
		}
	free(used);
}
