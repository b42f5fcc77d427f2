/*
 * Trees travel in runs.  The trees of a run share a root and all its branches but one, the head, which takes in turn
 * each shape of a slice of the catalog.  Whatever is known of the catalog's branches then costs one step a tree.
 */
#pragma once
#include "base/alloc.h"
#include "shape/tree.h"
#include <stdint.h>

/* The shared branches are in postfix: a token is an entry, or TOKEN_JOIN + k for a vertex above the last k branches. */
#define TOKEN_JOIN 0x80000000u

struct run {
	const uint32_t *rest;
	int length, branches; /* of the rest: tokens, and branches at the root */
	uint32_t first, end;  /* the heads, all of one size */
};

/* Runs kept for later, with their tokens.  Starts zeroed. */
struct run_list {
	ARRAY(struct run) runs;
	ARRAY(uint32_t) tokens;
};

void run_list_add(struct run_list *, const struct run *);
void run_list_clear(struct run_list *);
void run_list_free(struct run_list *);

enum { ENTRY_NOTHING /* the head of the one-vertex tree */, ENTRY_LEAF, ENTRY_FIRST_ADDED };
enum { ENTRY_SIZE_MAX = 128, CATALOG_ENTRIES_MAX = 1 << 20 };

struct entry {
	uint32_t parents_at;
	uint8_t size, degree; /* the edge to the branch's parent counts */
};

/* Rooted trees in order of size.  Each after the leaf is defined by a run over earlier ones. */
struct catalog {
	ARRAY(struct entry) entries;
	ARRAY(uint8_t) parents;
	struct run_list definitions;
};

void catalog_start(struct catalog *);
void catalog_free(struct catalog *);

/* Append the run's trees as entries. */
void catalog_add(struct catalog *, const struct run *);

/* How many vertices the run's trees have, or -1 if it makes no sense.  Sets branches. */
int64_t run_check(const struct catalog *, struct run *);

static inline int run_head_size(const struct catalog *catalog, const struct run *run)
{
	return catalog->entries.items[run->first].size;
}

/* In preorder: the root, the head, then the rest from its last token.  The tree must have the run's order. */
void run_place_rest(const struct catalog *, const struct run *, struct tree *);
void run_place_head(const struct catalog *, uint32_t head, struct tree *);
