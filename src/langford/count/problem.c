#include "count/problem.h"
#include <stdio.h>
#include <stdlib.h>

struct problem problem_langford(int pairs)
{
	struct problem problem = { .pairs = pairs };

	for (int i = 0; i < pairs; i++)
		problem.difference[i] = i + 2;
	return problem;
}

static int parse_set(const char *text, uint64_t *set, struct error *e)
{
	char *end = NULL;

	for (const char *at = text; !end || *end; at = end + (*end == ',')) {
		long from = strtol(at, &end, 10), to = from;

		if (end > at && *end == ':')
			to = strtol(end + 1, &end, 10);
		if (end == at || (*end && *end != ',' && *end != ' ') || to < from)
			return error_set(e, "\"%s\" is not a list of differences such as 1,3:6", text);
		if (from < 1 || to >= MOST_POSITIONS)
			return error_set(e, "differences go from 1 to %d", MOST_POSITIONS - 1);
		uint64_t range = low_bits((int)to + 1) & ~low_bits((int)from);
		if (*set & range)
			return error_set(e, "the difference %d is given twice", __builtin_ctzll(*set & range));
		*set |= range;
	}
	return 0;
}

int problem_parse(struct problem *problem, const char *text, struct error *e)
{
	uint64_t set = 0;

	if (parse_set(text, &set, e))
		return -1;
	if (__builtin_popcountll(set) > MOST_PAIRS)
		return error_set(e, "%d differences are given, and the most is %d", __builtin_popcountll(set),
				 MOST_PAIRS);
	*problem = (struct problem){ 0 };
	for (; set; set &= set - 1)
		problem->difference[problem->pairs++] = __builtin_ctzll(set);
	return 0;
}

const char *problem_format(char text[PROBLEM_TEXT_SIZE], const struct problem *problem)
{
	const int *difference = problem->difference;
	char *end = text;

	for (int first = 0, last; first < problem->pairs; first = last + 1) {
		for (last = first; last + 1 < problem->pairs && difference[last + 1] == difference[last] + 1;)
			last++;
		end += sprintf(end, "%s%d", first ? "," : "", difference[first]);
		if (last > first)
			end += sprintf(end, ":%d", difference[last]);
	}
	return text;
}

uint64_t problem_difference_set(const struct problem *problem)
{
	uint64_t set = 0;

	for (int i = 0; i < problem->pairs; i++)
		set |= bit(problem->difference[i]);
	return set;
}

bool problem_is_feasible(const struct problem *problem)
{
	int sum = problem->pairs;

	for (int i = 0; i < problem->pairs; i++)
		sum += problem->difference[i];
	return sum % 2 == 0 && problem->difference[problem->pairs - 1] < 2 * problem->pairs;
}

bool problem_has_palindrome(const struct problem *problem)
{
	/* Every pair must lie about the centre. */
	for (int i = 0; i < problem->pairs; i++)
		if (problem->difference[i] != 2 * i + 1)
			return false;
	return true;
}
