#include "search/backtrack.h"

struct search {
	int positions;
	uint8_t difference_at[MOST_POSITIONS];
	pairing_visitor *visit;
	void *context;
	/* To leave out mirror images, one difference may start no later than the middle lets it. */
	bool mirrors;
	int pivot, last_pivot_start;
};

/* With the pivot in the very middle, both images are found; keep the greater. */
static bool is_kept(const struct search *search)
{
	const uint8_t *left = search->difference_at, *right = left + search->positions - 1;

	if (search->mirrors || left[search->last_pivot_start] != search->pivot ||
	    right[-search->last_pivot_start] != search->pivot)
		return true;
	for (; left < right && *left == *right; left++)
		right--;
	return *left >= *right;
}

/* The first empty position must start a pair.  Both sets are words of bits. */
static bool fill(struct search *search, uint64_t empty, uint64_t unused)
{
	if (!unused)
		return !is_kept(search) || search->visit(search->context, search->difference_at);

	int first = __builtin_ctzll(empty), longest = 63 - __builtin_clzll(unused);
	if (!(empty & empty >> longest) || (first > search->last_pivot_start && unused & bit(search->pivot)))
		return true;
	/* Long pairs are the hard ones to place late. */
	for (uint64_t choices = unused & empty >> first; choices;) {
		int difference = 63 - __builtin_clzll(choices);

		choices ^= bit(difference);
		search->difference_at[first] = search->difference_at[first + difference] = (uint8_t)difference;
		if (!fill(search, empty ^ bit(first) ^ bit(first + difference), unused ^ bit(difference)))
			return false;
	}
	return true;
}

void pairings_visit(const struct problem *problem, bool mirrors, pairing_visitor *visit, void *context)
{
	struct search search = {
		.positions = 2 * problem->pairs, .visit = visit, .context = context, .mirrors = mirrors
	};

	if (!problem_is_feasible(problem))
		return;
	search.pivot = problem->difference[problem->pairs - 1];
	search.last_pivot_start = mirrors ? search.positions : (search.positions - 1 - search.pivot) / 2;
	fill(&search, low_bits(search.positions), problem_difference_set(problem));
}
