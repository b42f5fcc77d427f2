/*
 * A route is its first link and the turns that follow, in 64-bit words of some 30 turns each, so that a car carries
 * most of its way with it.  A turn is a link's place among those of its fork.  The first lies in the lowest bits;
 * above the last stands ROUTE_GOES_ON, or in the last word ROUTE_ENDS.
 */
#pragma once
#include "roads/network.h"

enum { ROUTE_ENDS = 2, ROUTE_GOES_ON = 3, ROUTE_TURN_BITS = 62, ROUTE_MOST_WORDS = 1 << 12 };

typedef ARRAY(uint64_t) route_words;

static inline size_t route_word_count(const uint64_t *route)
{
	size_t count = 1;

	while (route[count - 1] >> (ROUTE_TURN_BITS - __builtin_clzll(route[count - 1])) == ROUTE_GOES_ON)
		count++;
	return count;
}

static inline uint32_t route_take_turn(uint64_t *turns, struct fork fork)
{
	uint32_t turn = *turns & ((1u << fork.bits) - 1);

	*turns >>= fork.bits;
	return fork.first_out + turn;
}

/* for (struct route_walk walk = route_walk(link, words); route_step(&walk, net);) visits the links after the first. */
struct route_walk {
	uint32_t link;
	uint64_t turns;
	const uint64_t *next_word;
};

static inline struct route_walk route_walk(uint32_t first_link, const uint64_t *route)
{
	return (struct route_walk){ first_link, route[0], route + 1 };
}

static inline bool route_step(struct route_walk *walk, const struct network *net)
{
	if (walk->turns == ROUTE_ENDS)
		return false;
	walk->link = route_take_turn(&walk->turns, net->forks[walk->link]);
	if (walk->turns == ROUTE_GOES_ON)
		walk->turns = *walk->next_word++;
	return true;
}

/* Appends a route to words.  Start it as { words, first link }. */
struct route_draft {
	route_words *words;
	uint32_t link;
	uint64_t turns;
	int bits;
};

/* The link must follow the one before. */
static inline void route_extend(struct route_draft *draft, const struct network *net, uint32_t link)
{
	struct fork fork = net->forks[draft->link];

	if (draft->bits + fork.bits > ROUTE_TURN_BITS) {
		PUSH(draft->words, draft->turns | (uint64_t)ROUTE_GOES_ON << draft->bits);
		draft->turns = draft->bits = 0;
	}
	draft->turns |= (uint64_t)(link - fork.first_out) << draft->bits;
	draft->bits += fork.bits;
	draft->link = link;
}

static inline void route_finish(struct route_draft *draft)
{
	PUSH(draft->words, draft->turns | (uint64_t)ROUTE_ENDS << draft->bits);
}
