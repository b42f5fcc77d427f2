/* A diary is an array by stage: when each activity began, or NEVER.  All that an agent did follows from it. */
#pragma once
#include "people/people.h"

/* Make these persons' part of a diary from the times at which cars arrived, which are given plus one, or as 0. */
void diary_complete(int32_t *diary, const struct population *, size_t first_person, size_t end_person, int32_t end_s);

/* When the stage's leg began, or NEVER. */
static inline int32_t diary_departure_s(const int32_t *diary, const struct population *people, size_t stage,
					int32_t end_s)
{
	if (diary[stage] == NEVER || people->stages.items[stage].mode == MODE_NONE)
		return NEVER;
	int32_t leaves_s = stage_leaves_s(&people->stages.items[stage], diary[stage]);

	return leaves_s > end_s ? NEVER : leaves_s;
}

struct trip_totals {
	int64_t trips, trip_seconds, last_s; /* of those by car that arrived */
	int64_t teleported, unrouted;        /* legs, and how many of those were meant for a car */
	int64_t travelling;                  /* agents, at the end */
};

struct trip_totals diary_totals(const int32_t *diary, const struct population *, int32_t end_s);
