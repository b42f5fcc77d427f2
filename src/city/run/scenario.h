/* What sets a day apart: closures, changes of capacity, and events that draw a crowd. */
#pragma once
#include "people/people.h"
#include "routing/link_times.h"

enum { EVERY_DAY = 0 };

struct dated_restriction {
	int64_t day;
	struct restriction restriction;
};

struct crowd {
	int64_t day;
	size_t first_person, end_person;
};

/* Starts zeroed. */
struct scenario {
	ARRAY(struct dated_restriction) restrictions;
	ARRAY(struct crowd) crowds; /* the first is the population itself */
};

/* Crowds are added to the population, with no routes.  path may be NULL. */
int scenario_load(struct scenario *, struct population *, const char *path, uint64_t seed, struct error *e);
void scenario_free(struct scenario *);

/* Days count from 1. */
static inline bool applies_on(int64_t dated, int64_t day)
{
	return dated == EVERY_DAY || dated == day;
}

/* Replace the list with that day's, by link and then by start. */
void scenario_restrictions(const struct scenario *, int64_t day, restriction_list *);
