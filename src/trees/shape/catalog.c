#include "shape/catalog.h"
#include <stdlib.h>
#include <string.h>

void run_list_add(struct run_list *list, const struct run *run)
{
	size_t old_capacity = list->tokens.capacity;

	RESERVE(&list->tokens, list->tokens.count + run->length + 1);
	if (list->tokens.capacity != old_capacity)
		for (size_t i = 0, at = 0; i < list->runs.count; at += list->runs.items[i++].length)
			list->runs.items[i].rest = list->tokens.items + at;

	struct run kept = *run;

	kept.rest = memcpy(list->tokens.items + list->tokens.count, run->rest, run->length * sizeof *run->rest);
	list->tokens.count += run->length;
	PUSH(&list->runs, kept);
}

void run_list_clear(struct run_list *list)
{
	list->runs.count = list->tokens.count = 0;
}

void run_list_free(struct run_list *list)
{
	free(list->runs.items);
	free(list->tokens.items);
}

void catalog_start(struct catalog *catalog)
{
	*catalog = (struct catalog){ 0 };
	PUSH(&catalog->entries, (struct entry){ 0 });
	PUSH(&catalog->entries, (struct entry){ .size = 1, .degree = 1 });
	PUSH(&catalog->parents, 0);
}

void catalog_free(struct catalog *catalog)
{
	free(catalog->entries.items);
	free(catalog->parents.items);
	run_list_free(&catalog->definitions);
}

/* Give the entry's vertices the numbers from "at" on; returns the next free number. */
static int place(const struct catalog *catalog, uint32_t number, int at, int above, int *parent)
{
	struct entry entry = catalog->entries.items[number];
	const uint8_t *own = catalog->parents.items + entry.parents_at;

	parent[at] = above;
	for (int v = 1; v < entry.size; v++)
		parent[at + v] = at + own[v];
	return at + entry.size;
}

void run_place_head(const struct catalog *catalog, uint32_t head, struct tree *tree)
{
	tree->parent[0] = 0;
	place(catalog, head, 1, 0, tree->parent);
}

void run_place_rest(const struct catalog *catalog, const struct run *run, struct tree *tree)
{
	int *awaiting = tree->work[0], depth = 0; /* a vertex is here once for each child still to come */
	int at = 1 + run_head_size(catalog, run);

	for (int i = run->length - 1; i >= 0; i--) {
		int above = depth ? awaiting[--depth] : 0;

		if (run->rest[i] < TOKEN_JOIN) {
			at = place(catalog, run->rest[i], at, above, tree->parent);
			continue;
		}
		for (uint32_t child = TOKEN_JOIN; child < run->rest[i]; child++)
			awaiting[depth++] = at;
		tree->parent[at++] = above;
	}
}

int64_t run_check(const struct catalog *catalog, struct run *run)
{
	const struct entry *entries = catalog->entries.items;
	int64_t order = 1, branches = 0;

	for (int i = 0; i < run->length; i++, branches++) {
		uint32_t token = run->rest[i];

		if (token >= ENTRY_LEAF && token < catalog->entries.count) {
			order += entries[token].size;
		} else if (token >= TOKEN_JOIN && token - TOKEN_JOIN <= branches) {
			branches -= token - TOKEN_JOIN;
			order++;
		} else {
			return -1;
		}
	}
	if (run->first >= run->end || run->end > catalog->entries.count ||
	    entries[run->first].size != entries[run->end - 1].size || (run->first == ENTRY_NOTHING && run->length))
		return -1;
	run->branches = branches;
	return order + entries[run->first].size;
}

void catalog_add(struct catalog *catalog, const struct run *run)
{
	struct run checked = *run;
	int size = run_check(catalog, &checked), head_size = run_head_size(catalog, run);
	int parent[ENTRY_SIZE_MAX + 1], work[ENTRY_SIZE_MAX];
	uint8_t shared[ENTRY_SIZE_MAX] = { 0 };

	run_place_rest(catalog, run, &(struct tree){ .parent = parent, .work = { work } });
	for (int v = 1 + head_size; v < size; v++)
		shared[v] = parent[v];
	RESERVE(&catalog->parents, catalog->parents.count + (size_t)size * (run->end - run->first));
	for (uint32_t head = run->first; head < run->end; head++) {
		const uint8_t *own = catalog->parents.items + catalog->entries.items[head].parents_at;
		uint8_t *added = memcpy(catalog->parents.items + catalog->parents.count, shared, size);

		for (int v = 1; v < head_size; v++)
			added[1 + v] = 1 + own[v];
		PUSH(&catalog->entries, (struct entry){ catalog->parents.count, size, run->branches + 2 });
		catalog->parents.count += size;
	}
	run_list_add(&catalog->definitions, run);
}
