/* Split the positions 0 to 2n - 1 into n pairs with the given distinct differences.  Langford's are 2 to n + 1. */
#pragma once
#include "base/error.h"
#include <stdbool.h>
#include <stdint.h>

enum { MOST_PAIRS = 32, MOST_POSITIONS = 2 * MOST_PAIRS, PROBLEM_TEXT_SIZE = 3 * MOST_PAIRS + 1 };

struct problem {
	int pairs;
	int difference[MOST_PAIRS]; /* rising */
};

struct problem problem_langford(int pairs);

/* Numbers and ranges between commas: "1,3:6". */
int problem_parse(struct problem *, const char *text, struct error *e);
const char *problem_format(char text[PROBLEM_TEXT_SIZE], const struct problem *);

/* A bit for each. */
uint64_t problem_difference_set(const struct problem *);

/* False when parity or length alone rules out every pairing. */
bool problem_is_feasible(const struct problem *);

/* Whether one pairing is its own mirror image; never more than one is. */
bool problem_has_palindrome(const struct problem *);

static inline uint64_t low_bits(int count)
{
	return count >= 64 ? UINT64_MAX : count <= 0 ? 0 : ((uint64_t)1 << count) - 1;
}

static inline uint64_t bit(int position)
{
	return (uint64_t)1 << position;
}
