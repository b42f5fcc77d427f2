/* Which hours are alike: those of one season, one kind of day (weekday or weekend) and one hour on the wall clock. */
#pragma once
#include "detect/posts.h"

enum { SEASON_SLOTS = 2 * DAY_HOURS, UNWATCHED_SLOT = 0 };

struct slot {
	uint32_t hours, posts;
};

/* Season s has the slots from 1 + s * SEASON_SLOTS.  The hours of a gap in the record are in UNWATCHED_SLOT. */
struct calendar {
	uint32_t *slot_of_hour;
	/* Holidays and rain lower the mean.  So a day's own level counts as usual, up to the upper quartile of its
	 * kind. */
	float *lift_of_hour;
	struct slot *slots;
	size_t season_count, slot_count, watched_days;
};

struct calendar calendar_of(const struct posts *);
void calendar_free(struct calendar *);
