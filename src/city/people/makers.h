/* Ways to make a population.  Each writes its persons as it goes, so none needs room for them. */
#pragma once
#include "formats/plans.h"
#include "space/zones.h"

/* Commuters, shoppers and people who go out, living along the streets and working towards the centre. */
int make_synthetic(struct plans_writer *, const struct network *, int64_t count, uint64_t seed, struct error *e);

struct demand {
	const char *path; /* a table of origin, destination and trips */
	struct zones *zones;
	int64_t count; /* to scale it to; 0 takes it as it is */
	bool one_way;
};

int make_from_demand(struct plans_writer *, const struct network *, const struct demand *, uint64_t seed,
		     struct error *e);

/* Each person, and copies whose times are shifted. */
int make_clones(struct plans_writer *, const struct population *, int64_t copies, uint64_t seed, struct error *e);

/* Copies of those who only drive, numbered from 0, who leave between 6 and 9 and stay for 8 hours at each activity. */
int make_commuter_clones(struct plans_writer *, const struct population *, int64_t copies, struct error *e);
