/* How many cars entered each link in each bin of time, and how long they then took to pass it. */
#pragma once
#include "formats/daytime.h"
#include "roads/route.h"

enum { TALLY_CAR_BITS = 25 };

/* A factor on a link's flow capacity, from start_s until before end_s.  0 closes it. */
struct restriction {
	uint32_t link;
	int32_t start_s, end_s;
	double factor;
};
typedef ARRAY(struct restriction) restriction_list;

/* With no bins, all flows freely. */
struct link_times {
	const struct network *net;
	int32_t bin_s, bins;
	int64_t *tally; /* by bin, then link: seconds << TALLY_CAR_BITS | cars, so that tallies can be added */
	const restriction_list *restrictions; /* in order of link, or NULL */
};

int link_times_create(struct link_times *, const struct network *, int32_t bin_s, int32_t end_s, struct error *e);

static inline int64_t *link_tally(const struct link_times *times, int32_t bin, uint32_t link)
{
	return &times->tally[bin * times->net->links.count + link];
}

static inline void link_times_add(const struct link_times *times, uint32_t link, int32_t entered_s, int32_t taken_s)
{
	*link_tally(times, entered_s / times->bin_s, link) += (int64_t)taken_s << TALLY_CAR_BITS | 1;
}

static inline int64_t tally_cars(int64_t tally)
{
	return tally & ((1 << TALLY_CAR_BITS) - 1);
}

static inline double tally_mean_s(int64_t tally)
{
	return (double)(tally >> TALLY_CAR_BITS) / (double)tally_cars(tally);
}

/* The first bin with cars, and the one after the last. */
void link_times_span(const struct link_times *, int32_t *first_bin, int32_t *end_bin);

/* By link, in seconds: what a route is chosen by that starts in this bin. */
void link_times_costs(const struct link_times *, int32_t bin, uint32_t *cost_s);

/* How long a route takes, with each link as it is when the car gets there.  *closed_s, the waits, is included. */
int32_t link_times_follow(const struct link_times *, struct route_walk, int32_t start_s, int32_t *closed_s);

/* The table "link start_s end_s cars travel_s". */
void link_times_write(const struct link_times *, FILE *);
int link_times_load(struct link_times *, const struct network *, const char *path, struct error *e);
